"""Statistics for each question, to find those that look broken or miskeyed."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Literal, NamedTuple

import numpy as np

from reread.content import Answer
from reread.students.curriculum import Curriculum
from reread.students.model import Floats

Flag = Literal["", "miskeyed", "reversed", "nobody-right"]

LEAST_STUDENTS = 8
_EASY = 0.75  # with so few misses, who made them is chance


class ItemStatistics(NamedTuple):
    """Classical item statistics, from each student's first marked try.

    `discrimination` is the correlation of its score with the student's on other questions, or
    None where either never varies. `popular` is the commonest response that was marked wrong.
    """

    exercise: str
    students: int
    share_right: float
    discrimination: float | None
    popular: str
    popular_share: float
    flag: Flag


def item_statistics(
    answers: Sequence[Answer], curriculum: Curriculum | None = None
) -> list[ItemStatistics]:
    """Describe every question that was answered, the flagged ones first.

    `miskeyed`: most agree on one wrong response, or scores are below guessing, and stronger
    students do no better. `reversed`: many miss it, and stronger students clearly do worse.
    """
    first: dict[tuple[str, str], Answer] = {}
    for answer in answers:
        if answer.kind == "marked":
            first.setdefault((answer.student, answer.exercise), answer)
    by_exercise: dict[str, list[Answer]] = defaultdict(list)
    for answer in first.values():
        by_exercise[answer.exercise].append(answer)

    scores = {name: np.array([a.score for a in own]) for name, own in by_exercise.items()}
    leads = {name: own - own.mean() for name, own in scores.items()}
    lead: dict[str, float] = defaultdict(float)
    for name, own in by_exercise.items():
        for answer, one in zip(own, leads[name].tolist(), strict=True):
            lead[answer.student] += one
    asked = Counter(student for student, _ in first)

    tags = curriculum.exercises if curriculum else {}
    found = []
    for name, own in by_exercise.items():
        others = np.array([lead[a.student] for a in own]) - leads[name]
        others /= np.array([asked[a.student] for a in own])
        guess = tags[name].guess if name in tags else 0.0
        found.append(_describe(own, scores[name], others, guess))
    return sorted(found, key=lambda item: not item.flag)


def misleading(answers: Sequence[Answer], curriculum: Curriculum) -> list[str]:
    """Find the questions that look miskeyed, on topics whose other questions mostly went well.

    Where the rest of the topic went badly too, it is likelier that the class is stuck.
    """
    tags = curriculum.exercises
    items = [item for item in item_statistics(answers, curriculum) if item.exercise in tags]
    others = defaultdict(list)
    for item in items:
        for topic in tags[item.exercise].main:
            others[topic].append(item)

    def stands_out(item: ItemStatistics) -> bool:
        topics = tags[item.exercise].main
        beside = [o.share_right for topic in topics for o in others[topic] if o is not item]
        return bool(beside) and fmean(beside) >= max(0.5, item.share_right + 0.35)

    return [item.exercise for item in items if item.flag == "miskeyed" and stands_out(item)]


def _describe(own: list[Answer], scores: Floats, others: Floats, guess: float) -> ItemStatistics:
    size, right = len(own), float(scores.mean())
    varied = scores.std() > 1e-9 and others.std() > 1e-9
    discrimination = float(np.corrcoef(scores, others)[0, 1]) if varied else None
    wrong: Mapping[str, int] = Counter(a.response for a in own if a.response and a.score == 0)
    popular = max(wrong, key=wrong.__getitem__, default="")
    popular_share = wrong.get(popular, 0) / size

    flag: Flag = ""
    if size >= LEAST_STUDENTS:
        z = (discrimination or 0) * (size - 1) ** 0.5
        agreed = popular_share >= max(0.5, 2 * right)
        below_chance = right < guess - 1.28 * (guess * (1 - guess) / size) ** 0.5
        # With nearly everyone on one wrong choice, who the few others are is mostly chance.
        strong_do_better = z >= (2 if popular_share >= 0.8 else 0.5)
        if (agreed or below_chance) and not strong_do_better and (right > 0 or agreed):
            flag = "miskeyed"
        elif right == 0:
            flag = "nobody-right"
        elif right < _EASY and z < (-1.3 if right < 0.3 else -2.0):
            flag = "reversed"
    return ItemStatistics(
        own[0].exercise, size, right, discrimination, popular, popular_share, flag
    )
