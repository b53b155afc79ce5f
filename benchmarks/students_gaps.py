"""F1 for planted gaps in simulated classes: `python benchmarks/students_gaps.py`.

A planted gap that is left `unknown` is a miss.
"""

from collections import Counter, defaultdict

from reread.content import Topic
from reread.evaluation.simulation import simulate_class
from reread.students import Curriculum, Tags, find_gaps, fit, published_gaps

TOPICS = [Topic(str(n), "", parent=f"c{n // 3}") for n in range(12)]
CHAPTERS = [Topic(f"c{n}", "") for n in range(4)]

for guess, spread in (0.25, 0.45), (0, 0.7):
    for size in 2, 3, 5, 10, 20:
        tags = {f"q{n}": Tags({str(n // size): 1}, guess=guess) for n in range(12 * size)}
        curriculum = Curriculum(TOPICS + CHAPTERS, tags)
        tallies = defaultdict(Counter)
        for seed in range(100, 120):
            pupils = simulate_class(curriculum, 25, seed=seed, spread=spread)
            answers = pupils.sit()
            model = fit(answers, [], curriculum)
            for student in pupils.abilities:
                own = [answer for answer in answers if answer.student == student]
                found = {"default": find_gaps(curriculum, model.state(own), own)}
                found |= {f"rule<{b}": published_gaps(curriculum, own, b) for b in (0.5, 0.6, 0.7)}
                for name, standings in found.items():
                    tallies[name].update(
                        (s.status == "gap", (student, s.topic) in pupils.gaps)
                        for s in standings[: len(TOPICS)]
                    )
        print(f"guess {guess} spread {spread} answers {size:2}", end="")
        for name, tally in tallies.items():
            hits, errors = tally[True, True], tally[True, False] + tally[False, True]
            print(f" | {name} F1 {2 * hits / (2 * hits + errors):.3f} errors {errors}", end="")
        print(flush=True)
