"""The t, F and noncentral F distributions, all by way of the incomplete beta function.

The tests compare each with SciPy's, which is too large to install for these alone.
"""

from collections.abc import Callable
from functools import cache
from itertools import count
from math import exp, lgamma, log, log1p, sqrt

_PRECISION = 1e-13


def t_two_sided(t: float, df: float) -> float:
    """Give the chance that Student's t lies further from zero than `t`."""
    return f_upper_tail(t * t, 1, df)


def t_critical(alpha: float, df: float) -> float:
    """Give the t whose two-sided p-value is `alpha`."""
    return sqrt(f_critical(alpha, 1, df))


def f_upper_tail(f: float, df1: float, df2: float) -> float:
    """Give the chance of an F ratio above `f`."""
    return incomplete_beta(df2 / 2, df1 / 2, df2 / (df2 + df1 * f))


def f_critical(alpha: float, df1: float, df2: float) -> float:
    """Give the F ratio whose p-value is `alpha`."""
    return _where_it_falls_to(alpha, lambda f: f_upper_tail(f, df1, df2))


def f_noncentrality(power: float, alpha: float, df1: float, df2: float) -> float:
    """Give the noncentrality at which an F test at the level `alpha` has this power.

    The noncentral F distribution is a Poisson mixture of beta distributions.
    """
    critical = f_critical(alpha, df1, df2)
    x = df1 * critical / (df2 + df1 * critical)

    @cache
    def missed_given(events: int) -> float:
        return incomplete_beta(df1 / 2 + events, df2 / 2, x)

    def missed(noncentrality: float) -> float:
        mean = noncentrality / 2
        reach = 8 * sqrt(mean) + 12
        return sum(
            exp(events * log(mean) - mean - lgamma(events + 1)) * missed_given(events)
            for events in range(max(int(mean - reach), 0), int(mean + reach))
        )

    return _where_it_falls_to(1 - power, missed)


def incomplete_beta(a: float, b: float, x: float) -> float:
    """Give the regularised incomplete beta function, by its continued fraction (DLMF 8.17.22)."""
    if not 0 < x < 1:
        return float(x >= 1)
    if x > (a + 1) / (a + b + 2):  # the fraction converges quickly only below this
        return 1 - incomplete_beta(b, a, 1 - x)
    # Lentz's method follows the ratios of successive numerators and of successive denominators.
    fraction, numerators, denominators = 1.0, 1.0, 0.0
    for step in count(1):
        m = step // 2
        top = -(a + m) * (a + b + m) if step % 2 else m * (b - m)
        term = top * x / ((a + step - 1) * (a + step))
        numerators = 1 + term / numerators or 1e-300
        denominators = 1 / (1 + term * denominators or 1e-300)
        fraction *= numerators * denominators
        if abs(numerators * denominators - 1) < _PRECISION:
            break
    log_beta = lgamma(a) + lgamma(b) - lgamma(a + b)
    return exp(a * log(x) + b * log1p(-x) - log_beta) / (a * fraction)


def _where_it_falls_to(level: float, falling: Callable[[float], float]) -> float:
    """Find by bisection the positive number at which a falling function reaches a level."""
    low, high = 0.0, 4.0
    while falling(high) > level:
        low, high = high, 2 * high
    while high - low > 1e-9 * high:
        middle = (low + high) / 2
        low, high = (middle, high) if falling(middle) > level else (low, middle)
    return (low + high) / 2
