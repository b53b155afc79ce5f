"""Power analysis: the minimum detectable effect of a trial, and the sample size that it needs."""

from bisect import bisect_left
from math import inf, sqrt
from typing import NamedTuple

from reread.distributions import f_noncentrality
from reread.experiments.analysis import ALPHA, FEWEST_IN_AN_ARM

POWER = 0.8
CORRELATION = 0.6
"""Assumed, between earlier results and the exam."""
MODEST = 0.2
"""In standard deviations: an effect that would be worth having, and isn't too much to hope for."""
ASSUMED_DEVIATION = 15
"""An assumed standard deviation of an exam out of 100, to put effects into points."""


class DetectableEffect(NamedTuple):
    """`smallest` is a difference between two arms in standard deviations, or infinite.

    `needed` is how many students it would take to show a `MODEST` effect.
    """

    students: int
    smallest: float
    needed: int

    @property
    def points(self) -> float:
        return self.smallest * ASSUMED_DEVIATION


def minimum_detectable_effect(
    students: int, arms: int, with_earlier: float = 1
) -> DetectableEffect:
    """Find the effect that `analyse` detects with 80% power, from the noncentral F distribution.

    A third arm is assumed to lie where it helps least. `with_earlier` is the share of the students
    who have earlier results.
    """
    unexplained = 1 - CORRELATION**2 * with_earlier

    def smallest(total: int) -> float:
        if total <= FEWEST_IN_AN_ARM * arms:
            return inf
        df = arms - 1, max(2 * total / arms - arms, 1)  # as the robust test has them
        noncentrality = f_noncentrality(POWER, ALPHA, *df)
        return sqrt(noncentrality * unexplained * 2 * arms / total)

    needed = bisect_left(range(100_000), True, key=lambda total: smallest(total) <= MODEST)
    return DetectableEffect(students, smallest(students), needed)
