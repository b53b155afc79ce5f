"""One student's reading sheet: what it holds, and a safe name for its file."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from hashlib import blake2b
from itertools import accumulate
from math import ceil
from typing import NamedTuple, Protocol

from markupsafe import Markup

from reread.content import Exercise, Passage
from reread.formats.io.file_names import is_device
from reread.formats.markup.tex import MATHS
from reread.recommend import Material, Suggestion
from reread.reports.embedding import embedded
from reread.reports.rows import GapRow, StudentRows
from reread.students import Priorities

_LINES_ON_A_PAGE = 50  # for the readings, in the print style of sheet.css, on A4 or Letter
_LINES_OUTSIDE = 14
_LETTERS_ON_A_LINE = 100
_OPENING_WORDS = 7
_MAYBE_WIDE = re.compile(r"[^\0-\u10ff]")


class Pictures(Protocol):
    """A picture by its name, and by the section or question that shows it."""

    def __call__(self, name: str, *, section: str = "", exercise: str = "") -> bytes | None: ...


class PassageRun(NamedTuple):
    """Paragraphs that follow one another, with what it takes to find them in the printed book."""

    heading: str
    page: str
    opening: str
    passages: Sequence[Passage]


class SheetReading(NamedTuple):
    """A reading on a sheet. `printed` is false where its question would not fit on the page."""

    item: Suggestion
    runs: Sequence[PassageRun]
    whole: bool
    printed: bool


@dataclass(frozen=True)
class Sheet:
    """Chooses what of a student's advice fits on one printed page."""

    student: StudentRows
    material: Material
    pictures: Pictures

    @property
    def several_books(self) -> bool:
        return len(set(self.material.books.values())) > 1

    def verdicts(self) -> Priorities[GapRow]:
        """Return the verdicts to print. Nothing is both going well and to be reread."""
        if self.student.blind:
            return Priorities([], [], [])
        found = self.student.priorities
        again = {
            topic
            for item in self.student.advice
            if not item.outside
            for topic in self.material.subjects(item.section)
        }
        return found._replace(sound=[row for row in found.sound if row.topic not in again])

    def readings(self) -> list[SheetReading]:
        """List the book's readings. All are printed, and their questions while there is room."""
        advice = [item for item in self.student.advice if not item.outside]
        runs = [self._runs(item) for item in advice]
        room = self._room - sum(_lines_for_outside(i) for i, shown in self.outside() if shown)
        found = []
        for item, own in zip(advice, runs, strict=True):
            lines = _lines_for_question(item.question) if item.question else 0
            printed = lines <= room
            room -= lines if printed else 0
            section = self.material.sections.get(item.section)
            found.append(
                SheetReading(
                    item, own, bool(section and item.passages == section.passages), printed
                )
            )
        return found

    def outside(self) -> list[tuple[Suggestion, bool]]:
        """The readings beyond the book, and whether each is printed. The book's come first."""
        items = [item for item in self.student.advice if item.outside]
        ends, room = accumulate(map(_lines_for_outside, items)), self._room
        return [
            (item, end <= min(room, _LINES_OUTSIDE)) for item, end in zip(items, ends, strict=True)
        ]

    @cached_property
    def _room(self) -> float:
        own = (item for item in self.student.advice if not item.outside)
        return _LINES_ON_A_PAGE - sum(_lines_for_reading(i, self._runs(i)) for i in own)

    def passage(self, passage: Passage, section: str) -> Markup:
        return embedded(passage, partial(self.pictures, section=section))

    def question(self, exercise: Exercise) -> tuple[Markup, list[Markup], list[Markup]]:
        """Render a question's text, rows to match and choices, but never which are right."""
        show: Callable[[Exercise | str], Markup]
        show = partial(embedded, pictures=partial(self.pictures, exercise=exercise.id))
        rows = [show(part) for part in exercise.parts] if exercise.kind == "matching" else []
        if exercise.parts:
            choices = sorted({choice for part in exercise.parts for choice in part.choices})
        elif exercise.choices_html:
            return show(exercise), rows, list(map(show, exercise.choices_html))
        else:
            choices = list(exercise.choices)
        return show(exercise), rows, [show(Exercise("", choice)) for choice in choices]

    def _runs(self, item: Suggestion) -> list[PassageRun]:
        if not item.passages:
            return []
        places = {p.id: n for n, p in enumerate(self.material.sections[item.section].passages)}
        runs: list[list[Passage]] = []
        for passage in item.passages:
            if not runs or places[passage.id] > places[runs[-1][-1].id] + 1:
                runs.append([])
            runs[-1].append(passage)
        return [
            PassageRun("".join(run[0].headings[-1:]), run[0].place.page, _opening(run[0].text), run)
            for run in runs
        ]


def file_names(students: Sequence[StudentRows]) -> list[str]:
    """Names that a teacher can match to students, and that differ on any file system."""
    stems = [_stem(s.id if s.name == s.id else f"{s.name}-{s.id}") for s in students]
    uses = Counter(stem.casefold() for stem in stems)
    return [
        f"{stem}.html"
        if uses[stem.casefold()] == 1 and not is_device(stem)
        else f"{stem}_{blake2b(student.id.encode(), digest_size=4).hexdigest()}.html"
        for stem, student in zip(stems, students, strict=True)
    ]


def _stem(name: str) -> str:
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", name))
    return "-".join(words)[:50].rstrip("-") or "student"


def _opening(text: str) -> str:
    """The first words, as far as they can be shown without maths."""
    before, *_ = MATHS.split(text, maxsplit=1)
    words = (before or "").split() or MATHS.sub("…", text).split()
    return " ".join(words[:_OPENING_WORDS])[:60].rstrip(",.;:")


def _lines(text: str) -> int:
    wide = sum(unicodedata.east_asian_width(letter) == "W" for letter in _MAYBE_WIDE.findall(text))
    return ceil((len(text) + wide) / _LETTERS_ON_A_LINE) + text.count("\n")


def _lines_for_reading(item: Suggestion, runs: Sequence[PassageRun]) -> float:
    return 2.5 + _lines(item.label * 2) + _lines(" ".join(item.reasons)) + len(runs)


def _lines_for_outside(item: Suggestion) -> float:
    return 2.5 + _lines(item.title * 2) + _lines(" ".join(item.reasons)) + _lines(item.url)


def _lines_for_question(exercise: Exercise) -> float:
    html = "".join([exercise.html, *exercise.choices_html])
    choices = {*exercise.choices, *(choice for part in exercise.parts for choice in part.choices)}
    blocks = len(
        re.findall(r'<(?:p|tr|li|br)\b|display="block"|\$\$', exercise.html + exercise.text)
    )
    listed = sum(map(_lines, choices)) if len("".join(choices)) > 70 else 1
    return _lines(exercise.text) + blocks + len(exercise.parts) + listed + 8 * html.count("<img")
