"""F1 for planted gaps in simulated classes: `python benchmarks/students_gaps.py`.

A planted gap that is left `unknown` is a miss.
"""

from collections import Counter, defaultdict
from functools import partial
from random import Random

from reread.content import Answer, Topic
from reread.evaluation.simulation import simulate_class
from reread.students import Curriculum, Tags, find_gaps, fit, published_gaps

TOPICS = [Topic(str(n), "", parent=f"c{n // 3}") for n in range(12)]
CHAPTERS = [Topic(f"c{n}", "") for n in range(4)]
STUDENTS = [f"s{n + 1:02}" for n in range(25)]


def uneven(curriculum, seed, spread):
    pupils = simulate_class(curriculum, STUDENTS, seed=seed, spread=spread)
    return pupils.sit(quiz="Test"), pupils.gaps


def even(curriculum, seed):
    """All students and questions are alike, which suits a fixed threshold best."""
    dice = Random(seed)
    gaps = {(student, t.id) for student in STUDENTS for t in TOPICS if dice.random() < 0.2}
    return [
        Answer(student, name, dice.random() < (0.28 if (student, *tags.main) in gaps else 0.85))
        for student in STUDENTS
        for name, tags in curriculum.exercises.items()
    ], gaps


CLASSES = {
    "four choices": (0.25, partial(uneven, spread=0.45)),
    "typed, very uneven": (0, partial(uneven, spread=0.7)),
    "four choices, all alike": (0.25, even),
}

for label, (guess, simulate) in CLASSES.items():
    for size in 2, 3, 5, 10, 20:
        tags = {f"q{n}": Tags({str(n // size): 1}, guess=guess) for n in range(12 * size)}
        curriculum = Curriculum(TOPICS + CHAPTERS, tags)
        tallies = defaultdict(Counter)
        for seed in range(100, 120):
            answers, planted = simulate(curriculum, seed)
            model = fit(answers, [], curriculum)
            for student in STUDENTS:
                own = [answer for answer in answers if answer.student == student]
                found = {"default": find_gaps(model.curriculum, model.state(own), own)}
                found |= {f"rule<{b}": published_gaps(curriculum, own, b) for b in (0.5, 0.6, 0.7)}
                for name, standings in found.items():
                    tallies[name].update(
                        (s.status == "gap", (student, s.topic) in planted)
                        for s in standings[: len(TOPICS)]
                    )
        print(f"{label}, answers {size:2}", end="")
        for name, tally in tallies.items():
            hits, errors = tally[True, True], tally[True, False] + tally[False, True]
            print(f" | {name} F1 {2 * hits / (2 * hits + errors):.3f} errors {errors}", end="")
        print(flush=True)
