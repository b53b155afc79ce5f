"""The distributions behind p-values and power, with SciPy's as the oracle."""

import numpy as np
import pytest
from pytest import approx
from scipy import special

from reread import distributions
from reread.significance import mcnemar

FREEDOMS = [1, 1.67, 2, 4.5, 29, 300, 66_000]


@pytest.mark.parametrize("df", FREEDOMS)
def test_tails_and_critical_values(df):
    for t in [0, *np.random.default_rng(0).exponential(3, 30)]:
        assert distributions.t_two_sided(t, df) == approx(2 * special.stdtr(df, -t), rel=1e-7)
        assert distributions.f_upper_tail(t, 2, df) == approx(special.fdtrc(2, df, t), rel=1e-7)
    assert distributions.t_critical(0.05, df) == approx(special.stdtrit(df, 0.975), rel=1e-7)


@pytest.mark.parametrize("df", FREEDOMS)
@pytest.mark.parametrize("compared", [1, 2])
def test_the_noncentrality_that_gives_80_percent_power(compared, df):
    found = distributions.f_noncentrality(0.8, 0.05, compared, df)
    critical = special.fdtri(compared, df, 0.95)
    assert special.ncfdtr(compared, df, found, critical) == approx(0.2, rel=1e-6)


def test_mcnemar_is_exact_for_few_pairs_and_chi_squared_for_many():
    assert mcnemar(0, 0) == 1
    assert mcnemar(3, 12) == approx(2 * special.bdtr(3, 15, 0.5))
    assert mcnemar(60, 31) == approx(special.chdtrc(1, 29**2 / 91))
