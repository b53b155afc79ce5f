"""The follow-up quiz on paper: each student's questions, and the teacher's key."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from string import ascii_uppercase
from typing import NamedTuple

from markupsafe import Markup

from reread.content import Exercise
from reread.formats.banks.exporting.content import PictureOf
from reread.reports.embedding import embedded, in_full, numbered_blanks, shown_choice
from reread.students.presenting import choice_order, explanation, model_answers


@dataclass(frozen=True)
class Printed:
    """A question, or a part of one, as it is printed. The paper and the key share its letters."""

    exercise: Exercise
    picture: PictureOf
    owner: str

    @property
    def stem(self) -> Markup:
        html = self._html(self.exercise)
        return numbered_blanks(html) if self.exercise.kind == "cloze" else html

    @property
    def parts(self) -> list["Printed"]:
        return [Printed(part, self.picture, self.owner) for part in self.exercise.parts]

    @property
    def choices(self) -> list[tuple[str, Markup]]:
        """List each choice with its letter."""
        return [(letter, html) for letter, html, _ in self._lettered()]

    @property
    def key(self) -> list[tuple[str, Markup]]:
        """List the right answers, each with its letter if it is a choice."""
        exercise = self.exercise
        right = [(letter, html) for letter, html, is_right in self._lettered() if is_right]
        written = model_answers(exercise) or filter(None, [exercise.solution])
        return right or [("", in_full(text)) for text in written]

    @property
    def explanation(self) -> Markup:
        """What the solution adds to the key."""
        return in_full(explanation(self.exercise)) if self.exercise.answers else Markup()

    def _lettered(self) -> list[tuple[str, Markup, bool]]:
        exercise = self.exercise
        return [
            (
                ascii_uppercase[place] if place < len(ascii_uppercase) else str(place + 1),
                self._html(shown_choice(exercise, position)),
                exercise.choices[position] in exercise.answers,
            )
            for place, position in enumerate(choice_order(exercise))
        ]

    def _html(self, item: Exercise) -> Markup:
        return embedded(item, partial(self.picture, self.owner))


class PaperQuestion(NamedTuple):
    """A question on a paper, with the topic that only the key names: it could be a hint."""

    printed: Printed
    topic: str


class Paper(NamedTuple):
    """One student's quiz."""

    name: str
    questions: Sequence[PaperQuestion]
