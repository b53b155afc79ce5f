"""Readings from outside the book, and lessons."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

HEADING = re.compile(r"^(={2,6}) *([^\s=].{0,300}?) *\1 *$", re.MULTILINE)

_WORDS_IN_AN_OPENING = 60


class Part(NamedTuple):
    """What stands under one heading. `headings` lead to it, outermost first."""

    headings: tuple[str, ...]
    text: str

    @property
    def heading(self) -> str:
        return " › ".join(self.headings)


@dataclass(frozen=True, slots=True)
class Resource:
    """An article, a web page, a section of another book or a lesson.

    In `text`, a heading is a line such as `== History ==`, with more signs for a deeper one.
    `links` are the titles that it links to. `section` and `page` are as its book prints them.
    `group` joins lessons that must stay on one side of a split into training and test data.
    `examples` are the problems of its worked examples, as they stand in `text`.
    """

    id: str
    title: str
    text: str = field(repr=False)
    summary: str = field(default="", repr=False)
    url: str = ""
    source: str = ""
    licence: str = ""
    language: str = ""
    categories: tuple[str, ...] = field(default=(), repr=False)
    links: tuple[str, ...] = field(default=(), repr=False)
    section: str = ""
    page: str = ""
    grades: tuple[int, ...] = ()
    region: str = ""
    group: str = ""
    examples: tuple[str, ...] = field(default=(), repr=False)

    @property
    def opening(self) -> str:
        """What stands for the whole when it is encoded."""
        words = (self.summary or self.text).split(maxsplit=_WORDS_IN_AN_OPENING)
        return f"{self.title}. {' '.join(words[:_WORDS_IN_AN_OPENING])}"

    @property
    def parts(self) -> tuple[Part, ...]:
        """The text, divided at its headings. What comes before the first has none."""
        lead, *rest = HEADING.split(self.text)
        parts, path = [Part((), lead.strip())], dict[int, str]()
        for signs, heading, text in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            path = {level: name for level, name in path.items() if level < len(signs)}
            path[len(signs)] = heading
            parts.append(Part(tuple(path.values()), text.strip()))
        return tuple(part for part in parts if part.text)
