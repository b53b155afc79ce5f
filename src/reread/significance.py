"""Tests of significance."""

from collections.abc import Sequence

_FEWEST_FOR_CHI_SQUARED = 25


def mcnemar(only_first: int, only_second: int) -> float:
    """Give the two-sided p-value of McNemar's test, from the two discordant counts."""
    from scipy.special import bdtr, chdtrc

    total = only_first + only_second
    if total < _FEWEST_FOR_CHI_SQUARED:
        return min(1.0, 2 * float(bdtr(min(only_first, only_second), total, 0.5)))
    return float(chdtrc(1, (only_first - only_second) ** 2 / total))


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values corrected for being many, by Holm's method."""
    corrected, highest = [1.0] * len(p_values), 0.0
    for place, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, p_values[index] * (len(p_values) - place))
        corrected[index] = min(highest, 1.0)
    return corrected
