"""Assign students to arms by block randomisation, stratified by their earlier results."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from hashlib import blake2b
from statistics import quantiles
from typing import NamedTuple

PAPER_ARMS = PERSONALISED, STANDARD, CONTROL = "personalised", "standard", "control"
LEVELS = "weak", "middling", "strong"


class Place(NamedTuple):
    """`level` is empty for a student with no earlier results."""

    arm: str
    level: str


def tertiles(earlier: Iterable[float | None]) -> tuple[float, ...]:
    """The results that part the three levels. There are none if nothing tells students apart."""
    known = [result for result in earlier if result is not None]
    return tuple(quantiles(known, n=3, method="inclusive")) if len(set(known)) > 1 else ()


def assign(
    earlier: Mapping[str, float | None],
    arms: Sequence[str],
    seed: int,
    cuts: Sequence[float],
    taken: Iterable[tuple[str, str]] = (),
) -> dict[str, Place]:
    """Each student has an equal chance of each arm, whatever the order in which they are given.

    Late joiners continue the blocks of the places that are `taken`.
    """

    def lot(*names: str) -> bytes:  # a hash, so that no library's upgrade changes a draw
        return blake2b(ascii((seed, *names)).encode(), digest_size=8).digest()

    levels = {student: _level(result, cuts) for student, result in earlier.items()}
    waiting, filled = Counter(levels.values()), Counter(taken)
    places = {}
    for student in sorted(earlier, key=lambda s: (earlier[s] is None, earlier[s] or 0, lot(s))):
        level = levels[student]
        last = waiting[level] < len(arms)  # those left over from whole blocks even out the arms
        sizes = {arm: sum(filled[arm, any_] for any_ in ("", *LEVELS)) for arm in arms}
        *_, arm = min((filled[a, level], sizes[a] * last, lot(student, a), a) for a in arms)
        places[student] = Place(arm, level)
        filled[arm, level] += 1
        waiting[level] -= 1
    return places


def _level(result: float | None, cuts: Sequence[float]) -> str:
    """Give a result's tertile. Equal results share one."""
    if result is None or not cuts:
        return ""
    low, high = cuts
    if low == result == high:
        return LEVELS[1]
    return LEVELS[0] if result <= low else LEVELS[2] if result >= high else LEVELS[1]
