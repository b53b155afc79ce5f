"""What matching a library to a book leaves behind, and what the teacher has said of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from reread.concepts import Weights
from reread.content import Resource
from reread.recommend.values import Approval, Outside, Term

VERSION = 3
"""Raise it when the same book and library would give other fits."""


class Article(NamedTuple):
    """As much of a library's item as advice needs, so that advice works without the folder.

    `number` and `page` are those that a second textbook prints.
    """

    id: str
    title: str
    summary: str
    url: str
    source: str
    licence: str
    number: str
    page: str
    minutes: int
    age: float | None = None

    @classmethod
    def of(cls, item: Resource, minutes: int) -> Self:
        return cls(
            item.id,
            item.title,
            item.summary,
            item.url,
            item.source,
            item.licence,
            item.section,
            item.page,
            minutes,
        )


class Claim(NamedTuple):
    """That a reading teaches a concept, with the `sentence` of it that proves so.

    With `is_subject` the whole reading is about the concept, and not only the part to be read.
    """

    key: str
    name: str
    sentence: str
    is_subject: bool = False


class Example(NamedTuple):
    """A worked example's `problem`, and the `part` of its reading in which it stands."""

    problem: str
    part: str
    minutes: int


class Match(NamedTuple):
    """A reading for one section. `relevance` is the chance that it is worth assigning.

    `part` is the heading to read under, or empty for the opening, which takes `minutes`.
    A method that proves no `claims` may weigh the concepts that the reading `mentions`.
    """

    article: str
    relevance: float
    mentions: Weights
    part: str
    minutes: int
    claims: tuple[Claim, ...] = ()
    is_lesson: bool = False
    examples: tuple[Example, ...] = ()


@dataclass(frozen=True)
class LibraryMatches:
    """The articles matched to a book. `fits` holds each section's matches, best first.

    `age` is the age that the book seems written for.
    """

    articles: Mapping[str, Article] = field(default_factory=dict)
    fits: Mapping[str, Sequence[Match]] = field(default_factory=dict)
    age: float | None = None


class Pick(NamedTuple):
    """An article as a candidate for one occasion, with the terms of its score."""

    article: Article
    fit: Match
    section: str
    terms: tuple[Term, ...]

    @property
    def score(self) -> float:
        return sum(term.value for term in self.terms)


@dataclass(frozen=True)
class Decisions:
    """Approved `sources`, a verdict on single `items`, and each section's `pins`."""

    sources: frozenset[str] = frozenset()
    items: Mapping[str, Approval] = field(default_factory=dict)
    pins: Mapping[str, Sequence[Article]] = field(default_factory=dict)
    blocked_sources: frozenset[str] = frozenset()

    def status(self, item: Article | Resource | Outside, section: str | None = None) -> Approval:
        """Give the verdict on an item for a section, or for any. A pin approves it for its own."""
        if item.id in self.items:
            return self.items[item.id]
        if item.source in self.blocked_sources:
            return "blocked"
        lists = self.pins.values() if section is None else [self.pins.get(section, ())]
        is_pinned = any(article.id == item.id for pinned in lists for article in pinned)
        return "approved" if is_pinned or item.source in self.sources else "new"
