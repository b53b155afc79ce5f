"""What the teacher already knows about where questions belong, as a prior over sections."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial

import numpy as np

from reread.arrays import Flags, Floats
from reread.content import Exercise, Passage
from reread.errors import InputError
from reread.linking.contents import Contents
from reread.linking.evidence import Layout
from reread.messages import Message

_CERTAIN = 60.0  # log-odds that no evidence from a question's text overcomes
_STRONG, _WEAK = 4.0, 1.5
_FEWEST_TO_DOUBT = 5
_LEAST_AGREEMENT = 0.2

log = logging.getLogger(__name__)


@dataclass
class Hints:
    """A row for each question, and in the matrices a column for each section."""

    log_prior: Floats
    allowed: Flags
    """The sections that may be offered at all."""
    placed: Flags
    """Whether someone has said where in the book the question belongs."""
    settled: Flags
    """Whether they named one section."""
    passages: dict[int, Passage]
    """The passages that the teacher chose, by row."""

    @classmethod
    def none(cls, questions: int, sections: int) -> "Hints":
        shape = (questions, sections)
        placed, settled = np.zeros((2, questions), bool)
        return cls(np.zeros(shape, np.float32), np.ones(shape, bool), placed, settled, {})

    def narrow(self, row: int, sections: Flags) -> None:
        """Keep a question to some sections, in place of any earlier hint."""
        self.log_prior[row] = -_CERTAIN * ~sections
        self.placed[row] = True
        self.settled[row] = sections.sum() == 1

    def bound(self, rows: list[int], sections: Flags) -> None:
        """Offer only a quiz's own sections. A question that belongs elsewhere loses confidence."""
        self.allowed[rows] &= sections
        self.log_prior[rows] -= np.float32(_STRONG) * ~sections

    def cut(self, taught: Flags) -> None:
        """Offer nothing that is yet to be taught, which says nothing of where questions belong."""
        self.allowed &= taught


class HintReader:
    """Reads hints against one book's table of contents."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self.contents = Contents(layout)
        self._positions = {section.id: n for n, section in enumerate(layout.sections)}

    def read_labels(
        self, hints: Hints, exercises: Sequence[Exercise], quizzes: Sequence[str], alone: Floats
    ) -> None:
        """Apply what each question's source says about it, from the vaguest hint to the surest.

        `alone` is the probability of each section from the question's text alone.
        """
        by_title = cache(self.contents.by_title)
        for row, exercise in enumerate(exercises):
            if (titled := by_title(exercise.category)) is not None:
                hints.log_prior[row] -= np.float32(_STRONG) * ~titled
        for named in self._named(exercises, quizzes):
            if self._agree(named, alone):
                for row, sections in named.items():
                    hints.narrow(row, sections)
        for row, sections in self._stated(exercises, quizzes, alone).items():
            hints.narrow(row, sections)
        for row, exercise in enumerate(exercises):
            if exercise.passage and exercise.passage in self._passages:
                self._settle(hints, row, exercise.passage)

    def read_placement(self, hints: Hints, exercises: Sequence[Exercise]) -> None:
        """Favour the chapter and section where the book prints each of its own exercises.

        A chapter's last section is not favoured, since exercises for all of it are printed there.
        """
        chapter_of = self._layout.chapter_of
        for row, exercise in enumerate(exercises):
            if (position := self._positions.get(exercise.section)) is not None:
                chapter = chapter_of == chapter_of[position]
                hints.log_prior[row] -= np.float32(_STRONG) * ~chapter
                hints.log_prior[row, position] += _WEAK * chapter[position + 1 :].any()
                hints.placed[row] = True

    def read_corrections(
        self, hints: Hints, exercises: Sequence[Exercise], corrections: Mapping[str, str]
    ) -> None:
        """Settle each corrected question on a section, or on a passage and its section."""
        for row, exercise in enumerate(exercises):
            if (target := corrections.get(exercise.id)) is None:
                continue
            if target not in self._positions and target not in self._passages:
                raise InputError(
                    Message(
                        "Question {question} is corrected to {target!r}, which is no section or "
                        "passage of the book.",
                        question=exercise.id,
                        target=target,
                    )
                )
            hints.allowed[row, self._settle(hints, row, target)] = True

    @cached_property
    def _passages(self) -> dict[str, int]:
        return {passage.id: position for position, passage in enumerate(self._layout.passages)}

    def _settle(self, hints: Hints, row: int, target: str) -> int:
        """Settle a question on a section or a passage, and return the section's position."""
        layout = self._layout
        hints.passages.pop(row, None)
        if (section := self._positions.get(target)) is None:
            section = int(layout.section_of[self._passages[target]])
            hints.passages[row] = layout.passages[self._passages[target]]
        hints.narrow(row, np.arange(len(layout.sections)) == section)
        return section

    def _stated(
        self, exercises: Sequence[Exercise], quizzes: Sequence[str], alone: Floats
    ) -> dict[int, Flags]:
        """Return the part that each question's `section` names, by row."""
        in_column = cache(self.contents.in_column)
        stated = {}
        for row, exercise in enumerate(exercises):
            if not exercise.section or (sections := in_column(exercise.section)) is None:
                continue
            tenth = self._positions.get(exercise.section + "0")  # a spreadsheet saves 4.10 as 4.1
            if tenth is not None and "." in exercise.section and alone[row, tenth] > 0.5:
                sections = sections | (np.arange(len(sections)) == tenth)
            stated[row] = sections
        # A column of bare numbers may count the parts of a test paper instead of chapters.
        bare = [row for row in stated if exercises[row].section.isdigit() and stated[row].sum() > 1]
        for rows in _by_quiz(bare, quizzes):
            if not self._agree({row: stated[row] for row in rows}, alone):
                for row in rows:
                    del stated[row]
        return stated

    def _named(
        self, exercises: Sequence[Exercise], quizzes: Sequence[str]
    ) -> Iterator[dict[int, Flags]]:
        """Yield for each quiz the narrowest part that is named for each of its questions."""
        in_name = cache(self.contents.in_name)
        in_title = cache(partial(self.contents.in_name, bare_numbers=False))
        found = {}
        for row, (exercise, quiz) in enumerate(zip(exercises, quizzes, strict=True)):
            named = [in_title(exercise.title), in_name(exercise.category), in_title(quiz)]
            if masks := [mask for mask in named if mask is not None]:
                found[row] = min(masks, key=np.count_nonzero)
        for rows in _by_quiz(found, quizzes):
            yield {row: found[row] for row in rows}

    def _agree(self, named: dict[int, Flags], alone: Floats) -> bool:
        """Tell whether the numbers are this book's. A bank may be written for another edition."""
        chapter_of = self._layout.chapter_of
        agreement = [
            alone[row, np.isin(chapter_of, chapter_of[sections])].sum()
            for row, sections in named.items()
        ]
        if len(named) < _FEWEST_TO_DOUBT or np.mean(agreement) >= _LEAST_AGREEMENT:
            return True
        log.warning(
            Message(
                "The chapters named for {n} questions don't fit their text, so they are linked "
                "by their text alone. The numbers may be those of another book or edition.",
                n=len(named),
            )
        )
        return False


def _by_quiz(rows: Iterable[int], quizzes: Sequence[str]) -> list[list[int]]:
    groups = defaultdict(list)
    for row in rows:
        groups[quizzes[row]].append(row)
    return list(groups.values())
