"""Grades as people write them: 7, "Year 7", "7-9", "åk 8", "K"."""

import re

from reread.errors import InputError
from reread.formats.tables.values import says_no_mark
from reread.messages import Message

HIGHEST = 20

_BEFORE_FIRST = r"\b(?:k|kg|kindergarten|reception|r|f|fk|förskoleklass|vorschule)\b"
_SPAN = re.compile(r"(\d+)(?:\D*?(?:[-–—]|\b(?:to|till|bis|through)\b)\D*?(\d+))?")
_NO_GRADE = re.compile(r"\d\.\d|^-|\b(?:ks|key stage|ages?|years|jahre|gy\w*)(?![a-z])|\d år")


def parse_grades(value: object, where: str = "") -> tuple[int, ...]:
    """The grades in a number, a text or a list of them. The year before the first is 0."""
    found: set[int] = set()
    for each in value if isinstance(value, list | tuple) else [value]:
        written = "" if each is None else str(each).strip().removesuffix(".0")
        if says_no_mark(written):
            continue
        plain = re.sub(_BEFORE_FIRST, "0", written[:200].lower())
        spans = [(int(first), int(last or first)) for first, last in _SPAN.findall(plain)]
        sound = spans and all(first <= last <= HIGHEST for first, last in spans)
        if not sound or _NO_GRADE.search(re.sub(r"^years\b", "", plain)):
            problem = Message(
                '{text!r} is no grade. Write a grade from 0 to {highest}, as in 7, "Year 7", '
                '"7-9" or "K".',
                text=written[:40],
                highest=HIGHEST,
            )
            raise InputError(Message.joined([where, problem], ": ") if where else problem)
        found.update(grade for first, last in spans for grade in range(first, last + 1))
    return tuple(sorted(found))
