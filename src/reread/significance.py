"""Tests of significance."""

from collections.abc import Sequence
from math import comb, erfc, sqrt

_FEWEST_FOR_CHI_SQUARED = 25


def mcnemar(only_first: int, only_second: int) -> float:
    """Give the two-sided p-value of McNemar's test, from the two discordant counts."""
    total = only_first + only_second
    if total < _FEWEST_FOR_CHI_SQUARED:
        ways = sum(comb(total, fewer) for fewer in range(min(only_first, only_second) + 1))
        return min(1.0, 2 * ways * 0.5**total)
    return erfc(abs(only_first - only_second) / sqrt(2 * total))


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values corrected for being many, by Holm's method."""
    corrected, highest = [1.0] * len(p_values), 0.0
    for place, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, p_values[index] * (len(p_values) - place))
        corrected[index] = min(highest, 1.0)
    return corrected
