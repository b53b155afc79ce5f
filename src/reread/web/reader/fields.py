"""A question as the fields of a form, and a sent form as a response to mark."""

from collections.abc import Sequence
from typing import NamedTuple

from reread.content import Exercise
from reread.messages import Translator
from reread.reports.embedding import shown_choice
from reread.students.marking import Response, can_mark, lettered_parts, mark, mark_lettered, written
from reread.students.marking.responses import split_parts
from reread.students.marking.solution_keys import lettered
from reread.students.presenting import choice_order, model_answer
from reread.students.presenting import explanation as explanation


class Option(NamedTuple):
    """A choice. `text` is marked, and `shown` is rendered."""

    text: str
    shown: Exercise


class MarkedPart(NamedTuple):
    part: Exercise
    response: str
    score: float


def parts(exercise: Exercise) -> Sequence[Exercise]:
    """List the parts of a question that each get one field."""
    return exercise.parts or [exercise]


def is_typed_maths(exercise: Exercise) -> bool:
    """Say whether a question is a book's problem that is marked from its solution."""
    return exercise.kind == "open" and can_mark(exercise)


def letters(exercise: Exercise, *, marked: bool = True) -> list[str]:
    """List the lettered parts of a book's problem that get a field, or else the others."""
    return [letter for letter, is_marked in lettered_parts(exercise).items() if is_marked == marked]


def options(part: Exercise, _: Translator) -> list[Option]:
    """List the choices, shuffled unless their order matters: banks often put the key first."""
    if part.kind == "truefalse" and not part.choices:
        return [Option("true", Exercise("", _("True"))), Option("false", Exercise("", _("False")))]
    return [Option(part.choices[n], shown_choice(part, n)) for n in choice_order(part)]


def right_answers(part: Exercise, _: Translator) -> list[Exercise]:
    """List what to show as a part's key: its right choices, or else an answer to type."""
    right = [option.shown for option in options(part, _) if option.text in part.answers]
    return right or [Exercise("", model_answer(part))]


def marked_parts(exercise: Exercise, response: str) -> list[MarkedPart]:
    """Mark each blank or row by itself. The list is empty where that can't be done."""
    if scores := mark_lettered(exercise, response):
        return [MarkedPart(Exercise(letter, ""), own, score) for letter, own, score in scores]
    given = split_parts(exercise, response) if exercise.parts else None
    found = []
    for part, own in zip(exercise.parts, given or (), strict=False):
        if (score := mark(part, own)) is None:
            return []
        found.append(MarkedPart(part, written(own), score))
    return found


def response(exercise: Exercise, sent: Sequence[Sequence[str]], _: Translator) -> Response:
    """Build a response from each part's typed text, or the positions of its chosen options."""
    if len(own := letters(exercise)) == len(sent[0]) > 0 and not lettered(sent[0][0]):
        typed = zip(own, map(str.strip, sent[0]), strict=True)
        return "\n".join(f"({letter}) {text}" for letter, text in typed if text)
    given: list[Response] = []
    for part, values in zip(parts(exercise), sent, strict=True):
        offered = options(part, _)
        chosen = [option.text for place, option in enumerate(offered) if str(place) in values]
        given.append(chosen if offered else " ".join(values))
    return given if exercise.parts else given[0]
