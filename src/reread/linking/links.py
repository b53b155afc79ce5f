"""The result of linking, and which sections it leaves without questions."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from reread.content import Book

Status = Literal["linked", "unsure", "not-in-book"]

COLUMNS = (
    "exercise",
    "rank",
    "book",
    "section",
    "title",
    "confidence",
    "status",
    "passage_id",
    "passage",
    "excerpt",
    "sentence",
    "excerpt_confidence",
    "page",
)
"""What a table of links shows."""

SURE_EXCERPT = 0.6
"""The confidence below which an excerpt is worded as only probable."""


@dataclass(frozen=True, slots=True)
class Link:
    """One ranked section for one question, with what a student should read in it.

    `confidence` is the probability that this section is the right one. `status` judges the
    question's first link, and is the same on all its rows.

    `passage` is the paragraph that matches best. `excerpt` is the text of all the passages to
    read, which `excerpt_ids` names in the book's order, and `sentence` is the one in them that
    answers the question, or empty. `within_section` is the probability that the excerpt teaches
    the question if the section is right, or None where that was never computed.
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
    excerpt: str = ""
    sentence: str = ""
    excerpt_ids: tuple[str, ...] = ()
    within_section: float | None = None

    @property
    def excerpt_confidence(self) -> float | None:
        """The probability that the section is right and that the excerpt teaches the question."""
        if self.within_section is None:
            return None
        return round(self.confidence * self.within_section, 3)

    @property
    def is_doubtful(self) -> bool:
        """Whether to tell a student only that the answer is probably here."""
        confidence = self.excerpt_confidence
        if confidence is None:
            confidence = self.confidence
        return self.status != "linked" or confidence < SURE_EXCERPT


@dataclass(frozen=True, slots=True)
class Coverage:
    """How many questions have a section as their first link, and how many of those are unsure."""

    book: str
    section: str
    title: str
    questions: int
    unsure: int


def coverage(book: Book, links: Iterable[Link]) -> list[Coverage]:
    """Count each section's questions, in the book's order.

    A chapter's introduction needs none, so it has a row only where a question is linked to it. A
    question that is not in the book counts for no section.
    """
    counts = Counter((link.section, link.status) for link in links if link.rank == 1)
    rows = []
    for section in book.sections:
        unsure = counts[section.id, "unsure"]
        questions = counts[section.id, "linked"] + unsure
        if questions or not section.is_introduction:
            rows.append(Coverage(book.title, section.id, section.title, questions, unsure))
    return rows
