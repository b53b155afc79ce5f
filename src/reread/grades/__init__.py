"""The school grade that a lesson suits. Models give ages, which a region turns into grades."""

from collections.abc import Sequence

from reread.content import Book
from reread.grades.lessons import book_text, graded_lessons, read_lessons
from reread.grades.model import Estimate, GradeModel
from reread.grades.placing import Placement, predict
from reread.grades.regions import Region, find_region
from reread.grades.storage import load_model, save_model
from reread.grades.training import train

__all__ = [
    "Estimate",
    "GradeModel",
    "Placement",
    "Region",
    "book_age",
    "estimate_ages",
    "find_region",
    "graded_lessons",
    "load_model",
    "predict",
    "read_lessons",
    "save_model",
    "train",
]


def estimate_ages(texts: Sequence[str]) -> list[Estimate]:
    """What the shipped model says of each text."""
    return load_model().estimate(texts)


def book_age(book: Book) -> Estimate:
    """What the shipped model says of a book, from pieces spread evenly through it."""
    return estimate_ages([book_text(book)])[0]
