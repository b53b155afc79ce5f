"""The result of linking, and which sections it leaves without questions."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from reread.content import Book

Status = Literal["linked", "unsure", "not-in-book"]


@dataclass(frozen=True, slots=True)
class Link:
    """One ranked section for one question, with the paragraph in it that matches best.

    `confidence` is the probability that this section is the right one. `status` judges the
    question's first link, and is the same on all its rows.
    """

    exercise: str
    rank: int
    book: str
    section: str
    title: str
    confidence: float
    status: Status
    passage_id: str
    passage: str
    page: str = ""


@dataclass(frozen=True, slots=True)
class Coverage:
    """How many questions have a section as their first link, and how many of those are unsure."""

    book: str
    section: str
    title: str
    questions: int
    unsure: int


def coverage(book: Book, links: Iterable[Link]) -> list[Coverage]:
    """Every section in book order. A question that is not in the book counts for none."""
    counts = Counter((link.section, link.status) for link in links if link.rank == 1)
    return [
        Coverage(
            book.title, section.id, section.title, counts[section.id, "linked"] + unsure, unsure
        )
        for section in book.sections
        for unsure in [counts[section.id, "unsure"]]
    ]
