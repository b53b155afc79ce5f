"""Estimates in a region's own grades."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike

from reread.content import Resource
from reread.grades.lessons import BookSection
from reread.grades.model import Estimate, GradeModel, WordEffect
from reread.grades.regions import STAGES, Region
from reread.grades.storage import load_model
from reread.grades.training import checked, text_of
from reread.progress import Progress, silent


@dataclass(frozen=True, slots=True)
class Placement:
    """A lesson's grade and its 80% range; or None, and the `reason`.

    `grades` are all those that teach it, and `ages` are those of their pupils, as in "12-13".
    University is the number after the region's last grade, with ages such as "18-".
    """

    id: str
    title: str
    url: str
    region: str
    grade: int | None = None
    low: int | None = None
    high: int | None = None
    grades: tuple[int, ...] = ()
    stage: str = ""
    ages: str = ""
    concepts: tuple[WordEffect, ...] = ()
    reason: str = ""


def predict(
    lessons: Sequence[Resource],
    model: GradeModel | str | PathLike[str] | None = None,
    *,
    region: str | None = None,
    progress: Progress = silent,
) -> list[Placement]:
    """Place each lesson, by the shipped model unless another, or its file, is given.

    The sections of one book, from `read_lessons(path, sections=True)`, borrow from each other.
    """
    lessons = checked(lessons)
    model = model if isinstance(model, GradeModel) else load_model(model)
    _, scale = model.choose(region)
    books = [lesson.book if isinstance(lesson, BookSection) else "" for lesson in lessons]
    estimates = model.estimate(list(map(text_of, lessons)), region, progress, books=books)
    return [_place(*pair, scale) for pair in zip(lessons, estimates, strict=True)]


def _place(lesson: Resource, estimate: Estimate, region: Region) -> Placement:
    names = (lesson.id, lesson.title, lesson.url, region.code)
    if estimate.age is None or estimate.low is None or estimate.high is None:
        return Placement(*names, reason=estimate.reason)
    grade = region.grade(estimate.age)
    grades = tuple(sorted({grade, *map(region.grade, estimate.ages)}))
    is_open = region.stage(grades[-1]) == STAGES[-1]
    return Placement(
        *names,
        grade,
        region.grade(estimate.low),
        region.grade(estimate.high),
        grades,
        region.stage(grade),
        f"{region.age(grades[0])}-{'' if is_open else region.age(grades[-1]) + 1}",
        estimate.concepts,
    )
