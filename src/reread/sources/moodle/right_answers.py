"""Find the key in "The correct answer is: ...", whatever language that sentence is in."""

import re
from collections.abc import Sequence

_COLON = re.compile("[:：]")
_LONGEST_OPENING = 80


def after_colon(sentence: str) -> str:
    """The typed answer that the sentence gives, or "" if it has no colon."""
    _, *answer = _COLON.split(sentence, maxsplit=1)
    return "".join(answer).strip()


def listed_choices(sentence: str, choices: Sequence[str]) -> set[int]:
    """The places of the choices that end the sentence, with commas between them.

    Both are without spaces. A choice may hold commas itself, and the longest that fits is taken.
    """
    colon = _COLON.search(sentence)
    starts = [colon.end()] if colon else range(min(len(sentence), _LONGEST_OPENING))
    longest_first = sorted(range(len(choices)), key=lambda place: -len(choices[place]))
    listed: dict[int, set[int]] = {len(sentence) + 1: set()}  # by where the rest begins
    ends = [found.start() for found in re.finditer(",|$", sentence)]
    for end in reversed(ends):
        for place in longest_first if end + 1 in listed else ():
            choice = choices[place]
            if choice and sentence.endswith(choice, 0, end) and place not in listed[end + 1]:
                listed.setdefault(end - len(choice), {place} | listed[end + 1])
    return next((listed[start] for start in starts if start in listed), set())


def paired_choices(sentence: str, rows: Sequence[str], choices: Sequence[str]) -> list[int | None]:
    """The place of each row's choice in "row→choice,row→choice", which has the rows in order."""
    found: list[int | None] = []
    rest = sentence
    for row, following in zip(rows, [*rows[1:], None], strict=False):
        rest = rest.partition(f"{row}→")[2]
        fitting = (
            place
            for place, choice in enumerate(choices)
            if (rest == choice if following is None else rest.startswith(f"{choice},{following}→"))
        )
        found.append(next(fitting, None))
    return found


def bracketed_choices(sentence: str, gaps: Sequence[Sequence[str]]) -> list[int | None]:
    """The place of each gap's choice in the question's text, where it stands as "[choice]"."""
    found: list[int | None] = []
    start = 0
    for choices in gaps:
        hits = ((sentence.find(f"[{choice}]", start), n) for n, choice in enumerate(choices))
        at, place = min((hit for hit in hits if hit[0] >= 0), default=(start - 1, None))
        found.append(place)
        start = at + 1
    return found
