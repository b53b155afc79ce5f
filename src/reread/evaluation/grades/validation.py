"""How well grades are predicted: for unseen units, and for another publisher's lessons."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from statistics import fmean, median_low
from typing import Any

import numpy as np

from reread.content import Resource
from reread.errors import InputError
from reread.grades.model import GradeModel
from reread.grades.placing import predict
from reread.grades.regions import own_region
from reread.grades.training import LEAST_LESSONS, by_region, folds, text_of, train
from reread.progress import Progress, silent

FOLDS = 3

Row = dict[str, Any]
Grades = Sequence[tuple[int, ...]]
Trainer = Callable[[Sequence[Resource]], GradeModel]


def figures(true: Grades, guessed: Grades) -> Row:
    """Accuracy is each grade's recall, weighted by its lessons. Errors are on one-grade lessons."""
    pairs = list(zip(true, guessed, strict=True))
    right = sum(len(set(a) & set(b)) for a, b in pairs)
    errors = [abs(a[0] - fmean(b)) for a, b in pairs if len(a) == 1]
    return {
        "accuracy": right / sum(map(len, true)),
        "precision": right / sum(map(len, guessed)),
        "mean_error": fmean(errors) if errors else None,
        "within_one": fmean(error <= 1 for error in errors) if errors else None,
    }


def by_grade(true: Grades, guessed: Grades) -> Iterator[Row]:
    for grade in sorted({grade for each in true for grade in each}):
        found = [grade in b for a, b in zip(true, guessed, strict=True) if grade in a]
        claimed = sum(grade in each for each in guessed)
        yield {
            "grade": grade,
            "lessons": len(found),
            "precision": sum(found) / claimed if claimed else None,
            "recall": fmean(found),
        }


def mean_row(rows: Sequence[Row]) -> Row:
    """Each figure's mean over the rows that have it."""
    values = {name: [row[name] for row in rows if row[name] is not None] for name in rows[0]}
    return {name: round(fmean(each), 3) if each else None for name, each in values.items()}


def cross_validate(
    lessons: Sequence[Resource], seeds: range, trainer: Trainer = train, progress: Progress = silent
) -> list[Row]:
    """For each region, Reread's model and the median grade, in three folds by group."""
    table = []
    for region, own in by_region(lessons).items():
        runs: dict[str, list[Row]] = {"default": [], "median": []}
        for done, seed in enumerate(seeds):
            progress(f"Evaluating {region.code}".strip(), done, len(seeds))
            parts = list(splits(own, seed))
            test = [own[i] for _, held in parts for i in held]
            said = [
                each
                for rest, held in parts
                for each in _judge(trainer([own[i] for i in rest]), [own[i] for i in held])
            ]
            middles = [
                middle
                for rest, held in parts
                for middle in [(median_low(g for i in rest for g in own[i].grades),)] * len(held)
            ]
            runs["default"].append(_scored(test, said))
            plain = figures([lesson.grades for lesson in test], middles)
            runs["median"].append(dict.fromkeys(runs["default"][0]) | plain)
        table += [
            {"region": region.code, "method": method, "lessons": len(own)} | mean_row(rows)
            for method, rows in runs.items()
        ]
    return table


def transfer(model: GradeModel, lessons: Sequence[Resource]) -> list[Row]:
    """A model on other lessons, each region's in its own grades."""
    return [
        {"region": region.code, "lessons": len(own)}
        | mean_row([_scored(own, _judge(model, own, region.code or None))])
        for region, own in by_region(lessons).items()
    ]


def splits(lessons: Sequence[Resource], seed: int) -> Iterator[tuple[list[int], list[int]]]:
    """The positions to fit on and those to test on, for each fold."""
    fold = folds(lessons, FOLDS, seed)
    for each in range(FOLDS):
        rest, held = np.flatnonzero(fold != each).tolist(), np.flatnonzero(fold == each).tolist()
        if not held or len(rest) < LEAST_LESSONS or len({lessons[i].grades for i in rest}) < 2:
            raise InputError(
                f"Too few lessons or groups to evaluate: with a third of the groups left out, "
                f"{LEAST_LESSONS} lessons from at least two grades must remain. Add more."
            )
        yield rest, held


def age_errors(model: GradeModel, lessons: Sequence[Resource]) -> list[float]:
    """By how many years a model overshoots each one-grade lesson."""
    single = [lesson for lesson in lessons if len(lesson.grades) == 1]
    estimates = _fearless(model).estimate([text_of(lesson) for lesson in single])
    return [
        estimate.age - own_region(lesson.region).age(lesson.grades[0])
        for lesson, estimate in zip(single, estimates, strict=True)
        if estimate.age is not None
    ]


def _fearless(model: GradeModel) -> GradeModel:
    """It judges every text, so that declining the hard ones can't flatter it."""
    return replace(model, least_words=0, least_familiarity=-1)


def _judge(model: GradeModel, lessons: Sequence[Resource], region: str | None = None) -> list[Row]:
    """What the model says when made to, and whether it would rather have declined."""
    forced = predict(lessons, _fearless(model), region=region)
    if all(each.grade is None for each in forced):
        raise InputError(f"The model can judge none of these lessons: {forced[0].reason}.")
    free = predict(lessons, model, region=region)
    middle = median_low(each.grade for each in forced if each.grade is not None)
    return [
        {
            "grades": a.grades or (middle,),
            "range": range(a.low or 0, -1 if a.high is None else a.high + 1),
            "declined": b.grade is None,
        }
        for a, b in zip(forced, free, strict=True)
    ]


def _scored(lessons: Sequence[Resource], said: list[Row]) -> Row:
    true, guessed = [lesson.grades for lesson in lessons], [each["grades"] for each in said]
    means = np.array([list(map(fmean, true)), list(map(fmean, guessed))])
    held = [any(g in each["range"] for g in own) for own, each in zip(true, said, strict=True)]
    return figures(true, guessed) | {
        "correlation": float(np.corrcoef(means)[0, 1]) if means.std(axis=1).all() else None,
        "in_range": fmean(held),
        "cant_tell": fmean(each["declined"] for each in said),
    }
