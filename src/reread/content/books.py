"""Books and their parts."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from reread.content.places import Place, Skipped
from reread.content.questions import Exercise

PassageKind = Literal["text", "list", "math", "table", "figure", "code"]
PassageRole = Literal["", "objectives", "summary", "problem", "solution"]

PLAY = "▶"
"""Starts the text of a link that stands for an embedded video or simulation in a passage's HTML."""


@dataclass(frozen=True, slots=True)
class Passage:
    """One paragraph, list, formula, table, figure or listing.

    `headings` are those below the section that it stands under, outermost first. `terms` are
    the words that it sets in bold or marks as terms.

    `kind` is its form, and `role` its purpose where that is not plain exposition: learning
    objectives, a summary, or the problem or solution of a worked example. The passages of one
    worked example follow each other, and each has the id of the first as its `example`.
    """

    id: str
    text: str
    kind: PassageKind = "text"
    headings: tuple[str, ...] = ()
    terms: tuple[str, ...] = ()
    html: str = ""
    place: Place = Place()
    role: PassageRole = ""
    example: str = ""


@dataclass(frozen=True, slots=True)
class Chapter:
    """A group of sections. `number` is the one that the book prints, or empty."""

    id: str
    title: str
    number: str = ""


@dataclass(frozen=True, slots=True)
class Section:
    """The unit that questions link to.

    `id` is unique in its book and is what rows show: the caller's own id, else the printed
    number, else the position. `number` is only ever the printed one, and may be empty.
    """

    id: str
    title: str
    passages: tuple[Passage, ...]
    number: str = ""
    chapter: Chapter | None = None
    place: Place = Place()

    @property
    def label(self) -> str:
        """The section as people know it: never with a number that the book doesn't print."""
        return f"{self.number} {self.title}".strip()

    @property
    def is_introduction(self) -> bool:
        """Whether it is the text that stands before its chapter's first section."""
        return self.chapter is not None and not self.number and self.id.endswith(".0")


@dataclass(frozen=True, slots=True)
class Term:
    """A glossary entry, with the id of its section where the book gives it one."""

    name: str
    definition: str = ""
    section: str = ""


@dataclass(frozen=True, slots=True)
class Book:
    """A textbook. Its own `exercises` are kept apart, and are never searched as its text.

    `language` is the code that the source declares, or empty. `images` holds the files that
    the passages' `html` names. `index` holds the entries of its index, without page numbers.
    """

    title: str
    sections: tuple[Section, ...] = field(repr=False)
    language: str = ""
    glossary: tuple[Term, ...] = field(default=(), repr=False)
    exercises: tuple[Exercise, ...] = field(default=(), repr=False)
    skipped: tuple[Skipped, ...] = field(default=(), repr=False)
    images: Mapping[str, bytes] = field(default_factory=dict, repr=False, compare=False)
    index: tuple[str, ...] = field(default=(), repr=False)

    @property
    def chapters(self) -> tuple[Chapter, ...]:
        return tuple(dict.fromkeys(s.chapter for s in self.sections if s.chapter))

    @property
    def passages(self) -> tuple[Passage, ...]:
        return tuple(passage for section in self.sections for passage in section.passages)
