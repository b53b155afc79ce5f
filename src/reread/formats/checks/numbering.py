"""Gaps in the numbers that a file prints."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from reread.content import Doubt, Place
from reread.messages import Message

_LONGEST_GAP = 3
"""A longer jump is a new series, or the author's own selection."""


def jump(first: str, second: str) -> Message:
    return Message(
        "it was not found: {second} follows {first}. Check the numbering there",
        first=first,
        second=second,
    )


def stray_answer(text: str, place: Place) -> Doubt:
    why = Message("it is in the answer key, but names no question")
    return Doubt(" ".join(text[:200].split())[:60], why, place)


def missing_sections(headings: Iterable[tuple[str, Place]]) -> Iterator[Doubt]:
    """Report each section, such as 4.3, that the numbers pass over.

    Chapters may be left out at will, and deeper numbers may be those of chosen exercises.
    """
    sections = ((number, place) for number, place in headings if number.count(".") == 1)
    for number, why, place in _gaps(sections):
        yield Doubt(Message("section {number}", number=number), why, place)


def missing_questions(labels: Iterable[tuple[str, Place]]) -> Iterator[Doubt]:
    for number, why, place in _gaps(labels):
        yield Doubt(Message("question {number}", number=number), why, place)


def _gaps(numbers: Iterable[tuple[str, Place]]) -> Iterator[tuple[str, Message, Place]]:
    """Find the gaps in each series, such as 4.1, 4.2, if most of all the steps are by one."""
    series: dict[str, dict[int, Place]] = {}
    for number, place in numbers:
        stem, dot, last = number.rpartition(".")
        if last.isdecimal() and len(last) < 5:
            series.setdefault(stem + dot, {}).setdefault(int(last), place)
    steps = [(stem, a, b) for stem, seen in series.items() for a, b in pairwise(sorted(seen))]
    gaps = [(stem, a, b) for stem, a, b in steps if 1 < b - a <= _LONGEST_GAP + 1]
    for stem, a, b in gaps if 2 * len(gaps) <= len(steps) + 1 else ():
        yield f"{stem}{a + 1}", jump(f"{stem}{a}", f"{stem}{b}"), series[stem][b]
