"""A question as the fields of a form, and a sent form as a response to mark."""

import re
from collections.abc import Sequence
from hashlib import sha256
from itertools import count
from typing import NamedTuple

from reread.content import Exercise
from reread.messages import Translator
from reread.students.marking import Response, can_mark

_REFERS_TO_OTHERS = re.compile(
    r"\b(above|below|both|neither|ovan\w*|båda|oben|obige\w*|genannte\w*|beide\w*)\b"
    r"|\b[a-e]\)?(,| and| or| och| eller| und| oder) \(?[a-e]\b",
    re.IGNORECASE,
)


class Option(NamedTuple):
    """A choice. `text` is marked, and `shown` is its HTML or an exercise that holds its text."""

    text: str
    shown: Exercise | str


def parts(exercise: Exercise) -> Sequence[Exercise]:
    """List the parts of a question that each get one field."""
    return exercise.parts or [exercise]


def options(part: Exercise, _: Translator) -> list[Option]:
    """List the choices, shuffled unless their order matters: banks often put the key first."""
    if part.kind == "truefalse" and not part.choices:
        return [Option("true", Exercise("", _("True"))), Option("false", Exercise("", _("False")))]
    html = part.choices_html
    found = [Option(c, html[n] if html else Exercise("", c)) for n, c in enumerate(part.choices)]
    if part.kind == "truefalse":
        return sorted(found, key=lambda option: option.text.lower().startswith("f"))
    if not can_mark(part) or any(map(_REFERS_TO_OTHERS.search, part.choices)):
        return found
    return sorted(found, key=lambda option: sha256(option.text.encode()).digest())


def with_numbered_blanks(html: str) -> str:
    numbers = count(1)
    return re.sub("____", lambda _: f"__({next(numbers)})__", html)


def response(exercise: Exercise, sent: Sequence[Sequence[str]], _: Translator) -> Response:
    """Build a response from each part's typed text, or the positions of its chosen options."""
    given: list[Response] = []
    for part, values in zip(parts(exercise), sent, strict=True):
        offered = options(part, _)
        chosen = [option.text for place, option in enumerate(offered) if str(place) in values]
        given.append(chosen if offered else " ".join(values))
    return given if exercise.parts else given[0]
