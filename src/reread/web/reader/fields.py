"""A question as the fields of a form, and a sent form as a response to mark."""

from collections.abc import Sequence
from typing import NamedTuple

from reread.content import Exercise
from reread.messages import Translator
from reread.reports.embedding import shown_choice
from reread.students.marking import Response
from reread.students.presenting import choice_order


class Option(NamedTuple):
    """A choice. `text` is marked, and `shown` is rendered."""

    text: str
    shown: Exercise


def parts(exercise: Exercise) -> Sequence[Exercise]:
    """List the parts of a question that each get one field."""
    return exercise.parts or [exercise]


def options(part: Exercise, _: Translator) -> list[Option]:
    """List the choices, shuffled unless their order matters: banks often put the key first."""
    if part.kind == "truefalse" and not part.choices:
        return [Option("true", Exercise("", _("True"))), Option("false", Exercise("", _("False")))]
    return [Option(part.choices[n], shown_choice(part, n)) for n in choice_order(part)]


def response(exercise: Exercise, sent: Sequence[Sequence[str]], _: Translator) -> Response:
    """Build a response from each part's typed text, or the positions of its chosen options."""
    given: list[Response] = []
    for part, values in zip(parts(exercise), sent, strict=True):
        offered = options(part, _)
        chosen = [option.text for place, option in enumerate(offered) if str(place) in values]
        given.append(chosen if offered else " ".join(values))
    return given if exercise.parts else given[0]
