"""The paragraphs to read, with enough around them to make sense, and how long they take."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from math import ceil

from reread.content import Passage, Section
from reread.text.words import UNSPACED

WORDS_A_MINUTE = 140
"""An assumed pace for study, slower than ordinary reading."""

_SECONDS_TO_LOOK = {"math": 15, "table": 20, "figure": 15, "code": 20}
_SHORTEST, _LONGEST = 20, 300  # seconds: around one anchor, and for all of them
_SET_APART = ("list", "math", "table", "code")
_REACH = 4
_MOST_STRETCHES = 3
_UNSPACED = re.compile(f"[{UNSPACED}]")


def excerpt(section: Section, anchors: Mapping[str, float]) -> tuple[Passage, ...]:
    """Choose a short reading around the heaviest anchors, in the order of the book."""
    passages = section.passages
    places = {passage.id: place for place, passage in enumerate(passages)}
    chosen: set[int] = set()
    for name in sorted(anchors.keys() & places, key=lambda name: (-anchors[name], places[name])):
        more = chosen | set(_around(passages, places[name]))
        stretches = sum(place - 1 not in more for place in more)
        short = seconds(passages[place] for place in more) <= _LONGEST
        if not chosen or (short and stretches <= _MOST_STRETCHES):
            chosen = more
    if not chosen:
        return passages
    between = {place + 1 for place in chosen if place + 2 in chosen}
    chosen |= {place for place in between if seconds([passages[place]]) < _SHORTEST}
    return tuple(passages[place] for place in sorted(chosen))


def seconds(passages: Iterable[Passage]) -> float:
    return sum(_seconds(p.text) + _SECONDS_TO_LOOK.get(p.kind, 0) for p in passages)


def minutes_for(text: str) -> int:
    return max(1, ceil(_seconds.__wrapped__(text) / 60))  # a whole article isn't worth caching


@lru_cache(maxsize=8192)
def _seconds(text: str) -> float:
    words = len(text.split()) + len(_UNSPACED.findall(text)) / 2
    return 60 * words / WORDS_A_MINUTE


def _around(passages: tuple[Passage, ...], anchor: int) -> range:
    """Widen an anchor to its formulas and lists, and to a useful length, within its heading."""

    def near(place: int) -> bool:
        inside = 0 <= place < len(passages) and abs(place - anchor) <= _REACH
        return inside and passages[place].headings == passages[anchor].headings

    first = last = anchor
    while True:
        short = sum(_seconds(p.text) for p in passages[first : last + 1]) < _SHORTEST
        if near(first - 1) and _runs_on(passages[first - 1], passages[first]):
            first -= 1
        elif near(last + 1) and _runs_on(passages[last], passages[last + 1]):
            last += 1
        elif short and near(first - 1):
            first -= 1
        elif short and near(last + 1):
            last += 1
        else:
            return range(first, last + 1)


def _runs_on(before: Passage, after: Passage) -> bool:
    unfinished = before.kind == "text" and re.search(r"[\w,:;：]$", before.text[-1:])
    set_apart = after.kind in _SET_APART or after.text.startswith("$$")
    return bool(unfinished) or set_apart or after.text[:1].islower()
