"""The trial statistics, held against statsmodels and SciPy."""

from math import sqrt

import numpy as np
import pytest
from scipy import stats
from statsmodels.regression.linear_model import OLS
from statsmodels.stats import contingency_tables
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.power import FTestAnovaPower, TTestIndPower

from reread.experiments import LEVELS, PAPER_ARMS, Observation, analyse, minimum_detectable_effect
from reread.experiments.power import CORRELATION, MODEST
from reread.experiments.regression import RobustRegression
from reread.significance import holm, mcnemar

CONTRASTS = {
    ("personalised", "standard"): [1, -1, 0],
    ("personalised", "control"): [1, 0, -1],
    ("standard", "control"): [0, 1, -1],
    ("any-advice", "control"): [0.5, 0.5, -1],
}


def trial(students, seed):
    """A simulated trial in which the arms differ in both mean and variance."""
    random = np.random.default_rng(seed)
    observations = []
    for number in range(students):
        arm, earlier = number % 3, random.uniform()
        score = 50 + 20 * earlier - arm + random.normal(0, 6 + 3 * arm)
        level = LEVELS[int(3 * earlier)]
        observations.append(Observation(f"s{number}", "", PAPER_ARMS[arm], earlier, level, score))
    return observations


def ancova(observations):
    design = [[*(o.arm == arm for arm in PAPER_ARMS), o.earlier] for o in observations]
    return OLS([o.score for o in observations], np.array(design, float)).fit(cov_type="HC2")


@pytest.mark.parametrize("seed", range(3))
def test_the_regression_is_least_squares_with_hc2_errors(seed):
    random = np.random.default_rng(seed)
    design = random.normal(size=(25, 4))
    outcome = random.normal(size=25) * (1 + design[:, 0] ** 2)
    expected = OLS(outcome, design).fit(cov_type="HC2")
    estimates, covariance = RobustRegression(design, outcome, np.arange(25)).estimate(np.eye(4))
    assert estimates == pytest.approx(expected.params)
    assert covariance == pytest.approx(expected.cov_params())


def test_equal_clusters_give_the_t_test_of_their_means():
    """For a mean over clusters of one size, CR2 and its degrees of freedom are exact."""
    outcome = np.random.default_rng(0).normal(size=24)
    clusters = np.arange(24) // 3
    expected = OLS(outcome, np.ones(24)).fit(cov_type="cluster", cov_kwds={"groups": clusters})
    regression = RobustRegression(np.ones((24, 1)), outcome, clusters)
    assert regression.estimate(np.eye(1))[1] == pytest.approx(expected.cov_params())
    assert regression.degrees_of_freedom(np.ones(1)) == pytest.approx(expected.df_resid_inference)


def test_two_equal_arms_give_the_interval_and_p_of_students_t_test():
    observations = [o._replace(earlier=None) for o in trial(18, 0) if o.arm != "standard"]
    arms = ["personalised", "control"]
    scores = [[o.score for o in observations if o.arm == arm] for arm in arms]
    expected = stats.ttest_ind(*scores)
    effect = analyse(observations, arms)[0]
    assert (effect.low, effect.high) == pytest.approx(tuple(expected.confidence_interval()))
    assert effect.p == pytest.approx(expected.pvalue)


@pytest.mark.parametrize("seed", range(3))
def test_a_large_trial_gives_the_effects_intervals_and_p_of_ancova(seed):
    """With this many students, the small-sample degrees of freedom make next to no difference."""
    observations = trial(900, seed)
    expected = ancova(observations)
    effects = [e for e in analyse(observations, PAPER_ARMS) if e.segment == "all"]
    assert len(effects) == len(CONTRASTS)
    overall = float(expected.f_test([[1, -1, 0, 0], [1, 0, -1, 0]]).pvalue)
    for effect in effects:
        test = expected.t_test([*CONTRASTS[effect.arm, effect.against], 0], use_t=True)
        assert effect.effect == pytest.approx(test.effect.item())
        assert [effect.low, effect.high] == pytest.approx(test.conf_int()[0], abs=0.003)
        assert effect.p_alone == pytest.approx(test.pvalue.item(), rel=0.05)
        assert effect.p == pytest.approx(max(test.pvalue.item(), overall), rel=0.05)


def test_a_small_trial_has_intervals_a_little_wider_than_ancovas():
    observations = trial(30, 0)
    expected = ancova(observations)
    for effect in analyse(observations, PAPER_ARMS)[:4]:
        test = expected.t_test([*CONTRASTS[effect.arm, effect.against], 0], use_t=True)
        low, high = test.conf_int()[0]
        assert 1 < (effect.high - effect.low) / (high - low) < 1.06


def test_the_segments_share_holms_correction():
    segments = [e for e in analyse(trial(900, 0), PAPER_ARMS) if e.segment != "all"]
    expected = multipletests([e.p_alone for e in segments], method="holm")[1]
    assert len(segments) == 12
    assert [e.p for e in segments] == pytest.approx(expected)


def test_holms_correction_with_ties():
    p_values = [0.04, 0.001, 0.01, 0.01, 0.7, 0.03, 0.6]
    assert holm(p_values) == pytest.approx(multipletests(p_values, method="holm")[1])


@pytest.mark.parametrize(("first", "second"), [(0, 6), (3, 12), (8, 8), (10, 15), (80, 45)])
def test_mcnemars_test(first, second):
    table = [[0, first], [second, 0]]
    expected = contingency_tables.mcnemar(table, exact=first + second < 25, correction=False)
    assert mcnemar(first, second) == pytest.approx(expected.pvalue)


@pytest.mark.parametrize("students", [20, 128, 800])
def test_two_arms_have_the_power_of_the_t_test(students):
    alone = minimum_detectable_effect(students, 2, with_earlier=0).smallest
    assert TTestIndPower().power(alone, students / 2, 0.05) == pytest.approx(0.8, abs=0.001)
    adjusted = minimum_detectable_effect(students, 2).smallest
    assert adjusted == pytest.approx(alone * sqrt(1 - CORRELATION**2))


def test_the_students_needed_are_those_of_the_t_test():
    in_each_arm = TTestIndPower().solve_power(MODEST, alpha=0.05, power=0.8)
    needed = minimum_detectable_effect(25, 2, with_earlier=0).needed
    assert needed == pytest.approx(2 * in_each_arm, abs=1)


@pytest.mark.parametrize("students", [90, 600])
def test_three_arms_have_at_least_the_power_of_anova(students):
    """With the third arm halfway between two that are d apart, Cohen's f is d / sqrt(6)."""
    smallest = minimum_detectable_effect(students, 3, with_earlier=0).smallest
    assert 0.8 <= FTestAnovaPower().power(smallest / sqrt(6), students, 0.05, k_groups=3) < 0.81
