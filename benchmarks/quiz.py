"""The follow-up quiz in simulated classes: `python benchmarks/quiz.py [FIRST_SEED]`.

Each of 25 students answers one question on each of 12 sections, and then eight more. The score is
F1 of the verdict `gap` for the planted gaps. A planted gap that is left `unknown` is a miss.
`ceiling` works out the best that any rule could expect where all students are alike.
"""

import sys
from collections import Counter
from datetime import timedelta
from functools import cache
from math import comb
from random import Random
from time import process_time

import numpy as np

from reread.content import Answer, Topic
from reread.evaluation.simulation import START, simulate_class
from reread.recommend import Learner
from reread.recommend.quiz import Pool, choose
from reread.students import Curriculum, Tags, fit, priorities

SECTIONS = [Topic(str(n), "", parent=f"c{n // 3}") for n in range(12)]
CHAPTERS = [Topic(f"c{n}", "") for n in range(4)]
STUDENTS = [f"s{n + 1:02}" for n in range(25)]
QUESTIONS_IN_A_SECTION, FOLLOW_UP, TURNS_TO_A_FIT = 10, 8, 2
GAP_RATE, RIGHT_IN_A_GAP, RIGHT_ELSEWHERE = 0.2, 0.28, 0.85
LATER = START + timedelta(days=1)


def uneven(curriculum, seed):
    """Students and questions differ, and gaps differ in depth."""
    pupils = simulate_class(curriculum, STUDENTS, seed=seed)

    def chance(student, name):
        solving = pupils.solving(student, name)
        return solving + (1 - solving) * curriculum.exercises[name].guess

    return chance, set(pupils.gaps)


def even(curriculum, seed):
    """All students and questions are alike: 28% right in a gap, and 85% elsewhere."""
    dice = Random(seed)
    gaps = {(student, t.id) for student in STUDENTS for t in SECTIONS if dice.random() < GAP_RATE}

    def chance(student, name):
        is_gap = (student, *curriculum.exercises[name].main) in gaps
        return RIGHT_IN_A_GAP if is_gap else RIGHT_ELSEWHERE

    return chance, gaps


def chosen(pool, model, answers, count):
    learner = Learner(answers[0].student, answers, (), model)
    gaps = priorities(model.curriculum, list(learner.standings.values())).gaps
    offered = [name for name in pool.topics if name not in learner.seen]
    picks = choose(pool, learner, offered, count, now=LATER, gaps=gaps)
    return [pick.exercise for pick in picks]


def one_class(curriculum, simulate, seed, tallies, seconds):
    chance, planted = simulate(curriculum, seed)
    dice = Random(f"answers {seed}")
    names = list(curriculum.exercises)
    right = {(s, name): dice.random() < chance(s, name) for s in STUDENTS for name in names}
    opening = names[::QUESTIONS_IN_A_SECTION]
    first = {s: [Answer(s, q, right[s, q], START, "Quiz") for q in opening] for s in STUDENTS}

    def fitted(work):
        return fit([answer for own in work.values() for answer in own], [], curriculum)

    def sat(student, questions):
        return [Answer(student, name, right[student, name], LATER) for name in questions]

    def adaptive():
        """The model is fitted again as answers come in, as the server does."""
        work = dict(first)
        for turn in range(FOLLOW_UP):
            if turn % TURNS_TO_A_FIT == 0:
                model = fitted(work)
                pool = Pool.of(model)
            for student, answers in work.items():
                start = process_time()
                questions = chosen(pool, model, answers, 1)
                seconds.append(process_time() - start)
                work[student] = answers + sat(student, questions)
        return work

    def on_paper():
        model = fitted(first)
        pool = Pool.of(model)
        return {s: own + sat(s, chosen(pool, model, own, FOLLOW_UP)) for s, own in first.items()}

    def at_random():
        others = [name for name in names if name not in opening]
        return {s: own + sat(s, dice.sample(others, FOLLOW_UP)) for s, own in first.items()}

    for way in adaptive, on_paper, at_random:
        work = way()
        refitted = fitted(work)
        for student, own in work.items():
            standings = Learner(student, own, (), refitted).standings
            for topic in SECTIONS:
                found = standings[topic.id].status == "gap"
                tallies[way.__name__, found, (student, topic.id) in planted] += 1


@cache
def chance_of_gap(right, wrong):
    gap = GAP_RATE * RIGHT_IN_A_GAP**right * (1 - RIGHT_IN_A_GAP) ** wrong
    sound = (1 - GAP_RATE) * RIGHT_ELSEWHERE**right * (1 - RIGHT_ELSEWHERE) ** wrong
    return gap / (gap + sound)


def outcomes(marks, questions):
    """Yield the marks that a section may have after more questions, each with its chance."""
    gap = chance_of_gap(*marks)
    for right in range(questions + 1):
        wrong = questions - right
        rates = (gap, RIGHT_IN_A_GAP), (1 - gap, RIGHT_ELSEWHERE)
        chance = sum(share * rate**right * (1 - rate) ** wrong for share, rate in rates)
        yield (marks[0] + right, marks[1] + wrong), comb(questions, right) * chance


def ceiling(adaptive):
    """Return the F1 of the best choices and verdicts, by dynamic programming with the true rates.

    F1 is highest when a section is called a gap from a chance of half that F1, so the two are
    found together. Each plan is scored by its expected hits and its expected number of gaps.
    """
    f1 = 0.7
    for _ in range(3):
        hits, called = _best_plan(adaptive, f1 / 2)
        f1 = 2 * hits / (called + GAP_RATE * len(SECTIONS))
    return f1


def _best_plan(adaptive, bar):
    def verdict(marks):
        gap = chance_of_gap(*marks)
        return np.array([gap, 1]) * (gap > bar)

    def best(plans):
        return max(plans, key=lambda plan: plan[0] - bar * plan[1])

    @cache
    def in_turn(sections, left):
        if not left:
            return sum(map(verdict, sections))
        plans = []
        for marks in set(sections):
            others = list(sections)
            others.remove(marks)
            after = ((sorted([*others, new]), chance) for new, chance in outcomes(marks, 1))
            plans.append(sum(chance * in_turn(tuple(new), left - 1) for new, chance in after))
        return best(plans)

    @cache
    def at_once(sections, left):
        if not sections:
            return np.zeros(2)
        return best(
            sum(chance * verdict(new) for new, chance in outcomes(sections[0], questions))
            + at_once(sections[1:], left - questions)
            for questions in range(left + 1)
        )

    plan, size = in_turn if adaptive else at_once, len(SECTIONS)
    (_, miss), _ = outcomes((0, 0), 1)
    expected = np.zeros(2)
    for missed in range(size + 1):
        chance = comb(size, missed) * miss**missed * (1 - miss) ** (size - missed)
        expected += chance * plan(((0, 1),) * missed + ((1, 0),) * (size - missed), FOLLOW_UP)
    return expected


def main(first_seed=1000):
    print(f"The ceiling, all alike: adaptive {ceiling(True):.3f}, on_paper {ceiling(False):.3f}")
    seconds = []
    kinds = {
        "all alike": (0.25, even, 72),
        "uneven, typed": (0, uneven, 12),
        "uneven, four choices": (0.25, uneven, 12),
    }
    for label, (guess, simulate, classes) in kinds.items():
        tags = {
            f"q{n}": Tags({str(n // QUESTIONS_IN_A_SECTION): 1}, guess=guess)
            for n in range(len(SECTIONS) * QUESTIONS_IN_A_SECTION)
        }
        tallies = Counter()
        for seed in range(first_seed, first_seed + classes):
            one_class(Curriculum(SECTIONS + CHAPTERS, tags), simulate, seed, tallies, seconds)
        print(f"{label:21}", end="")
        for way in "adaptive", "on_paper", "at_random":
            hits = tallies[way, True, True]
            false, missed = tallies[way, True, False], tallies[way, False, True]
            f1 = 2 * hits / (2 * hits + false + missed)
            precision, recall = hits / (hits + false), hits / (hits + missed)
            print(f" | {way} F1 {f1:.3f} P {precision:.2f} R {recall:.2f}", end="")
        print(flush=True)
    print(f"The next question, 95th percentile: {1000 * np.percentile(seconds, 95):.1f} CPU ms")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
