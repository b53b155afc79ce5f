from collections import Counter
from math import isinf

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import fractional_matrix_power
from scipy.stats import ttest_ind

from reread.evaluation.trials import Scenario, error_rates, simulate_trial
from reread.experiments import (
    LEVELS,
    PAPER_ARMS,
    Observation,
    analyse,
    assign,
    minimum_detectable_effect,
    tertiles,
)
from reread.experiments.regression import RobustRegression

results = st.lists(st.none() | st.sampled_from([n / 8 for n in range(9)]), max_size=40)


def spread(arms):
    counts = Counter(arms)
    return max(counts[arm] for arm in PAPER_ARMS) - min(counts[arm] for arm in PAPER_ARMS)


@given(results, results, st.integers())
def test_arms_are_even_overall_and_in_each_level_in_any_order(first, late, seed):
    earlier, cuts = {f"s{n}": result for n, result in enumerate(first)}, tertiles(first)
    places = assign(earlier, PAPER_ARMS, seed, cuts)
    assert places == assign(dict(reversed(earlier.items())), PAPER_ARMS, seed, cuts)
    assert spread(place.arm for place in places.values()) <= 1
    for n, result in enumerate(late):
        places |= assign({f"late{n}": result}, PAPER_ARMS, seed, cuts, places.values())
    for level in ("", *LEVELS):
        assert spread(arm for arm, own in places.values() if own == level) <= 1


def test_each_student_has_an_equal_chance_of_each_arm():
    earlier = {f"s{n}": n / 10 for n in range(10)}
    cuts = tertiles(earlier.values())
    draws = [assign(earlier, PAPER_ARMS, seed, cuts) for seed in range(450)]
    counts = Counter((student, place.arm) for draw in draws for student, place in draw.items())
    assert len(counts) == 30 and all(115 < count < 185 for count in counts.values())
    assert [draws[0][s].level for s in ("s0", "s5", "s9")] == list(LEVELS)


def test_the_fit_agrees_with_the_formulas_written_out():
    random = np.random.default_rng(0)
    x, y = random.normal(size=(30, 3)), random.normal(size=30)
    clusters, c = np.minimum(np.arange(30) // 2, np.arange(30) % 11), np.array([1.0, -1, 0])
    bread = np.linalg.inv(x.T @ x)
    rest = np.eye(30) - x @ bread @ x.T
    g = np.array([
        rest[:, own] @ fractional_matrix_power(rest[own][:, own], -0.5).real @ x[own] @ bread @ c
        for own in (clusters == cluster for cluster in set(clusters))
    ])  # fmt: skip
    roots = np.linalg.eigvalsh(g @ g.T)
    fit = RobustRegression(x, y, clusters)
    effect, variance = fit.estimate(c[None])
    assert effect.item() == pytest.approx(c @ bread @ x.T @ y)
    assert variance.item() == pytest.approx(((g @ y) ** 2).sum())
    assert fit.degrees_of_freedom(c) == pytest.approx(roots.sum() ** 2 / (roots**2).sum())


def plain(scores):
    return [
        Observation(f"{arm}{n}", "c", arm, None, "", score)
        for arm, own in zip(PAPER_ARMS, scores, strict=True)
        for n, score in enumerate(own)
    ]


def test_two_arms_without_earlier_results_give_the_t_test():
    one, other = np.random.default_rng(1).normal(50, 10, (2, 40)) + np.array([[4], [0]])
    [effect] = analyse(plain([one, [], other]), PAPER_ARMS)
    test = ttest_ind(one, other)
    assert effect[:3] == ("all", "personalised", "control")
    assert (effect.low, effect.high, effect.p) == pytest.approx(
        (*test.confidence_interval(), test.pvalue)
    )


@pytest.fixture(scope="module")
def one_course():
    return simulate_trial(Scenario(240, 240, 1, {"personalised": 9, "standard": 3}), seed=3)


def test_a_student_in_two_courses_counts_once(one_course):
    def width(observations):
        effect = analyse(observations, PAPER_ARMS)[1]
        return effect.high - effect.low, effect.students

    again = [o._replace(course="other") for o in one_course]
    strangers = [o._replace(student=f"other {o.student}") for o in again]
    alone, students = width(one_course)
    assert width(one_course + again) == (pytest.approx(alone, rel=0.01), students)
    assert width(one_course + strangers) == (pytest.approx(alone / 2**0.5, rel=0.02), 2 * students)


def test_an_exams_scale_does_not_change_what_pooling_finds(one_course):
    other = [o._replace(course="b", student=f"b{o.student}") for o in simulate_trial(Scenario(), 0)]
    small = [o._replace(score=o.score / 5 + 3) for o in other]
    before, after = (analyse(one_course + own, PAPER_ARMS) for own in (other, small))
    assert [e.p for e in after] == pytest.approx([e.p for e in before])
    assert after[-1].segment == "course: b"
    assert after[-1].effect == pytest.approx(before[-1].effect / 5)


def test_a_gain_for_the_weak_alone_is_found_there():
    observations = [
        o._replace(score=o.score + 12 * ((o.level, o.arm) == ("weak", "personalised")))
        for o in simulate_trial(Scenario(900, 900, 1), seed=0)
    ]
    parts = [e for e in analyse(observations, PAPER_ARMS) if e.segment != "all"]
    assert {e.segment for e in parts if e.verdict != "unclear"} == {"weak"}
    assert min(e.p for e in parts) == pytest.approx(12 * min(e.p_alone for e in parts))


any_row = st.tuples(*map(st.sampled_from, [PAPER_ARMS, "ab", "pqrstuvw", [None, 0, 1], range(4)]))


@given(st.lists(any_row, min_size=4, max_size=16, unique_by=lambda row: row[1:3]))
def test_tiny_and_lopsided_trials_give_sound_figures_or_none(rows):
    observations = [Observation(s, c, arm, x, "weak", score) for arm, c, s, x, score in rows]
    for effect in analyse(observations, PAPER_ARMS):
        assert np.isfinite(effect[3:]).all() and effect.low < effect.effect < effect.high
        assert 0 < effect.p_alone <= effect.p <= 1


def test_scores_that_agree_prove_nothing_in_a_handful_of_students():
    assert {e.verdict for e in analyse(plain([[9, 9], [5, 5], [1, 1]]), PAPER_ARMS)} == {"unclear"}
    assert all(e.p > 0.99 for e in analyse(plain([[7] * 9] * 3), PAPER_ARMS))
    exact = analyse(plain([[60] * 9, [50] * 9, [50] * 9]), PAPER_ARMS)
    assert [e.verdict for e in exact] == ["higher", "higher", "unclear", "higher"]
    assert analyse(plain([[1], [2], [3, 4]]), PAPER_ARMS) == []


def test_simulated_trials_keep_their_promises():
    """In few trials, so the bounds are wide. benchmarks/trials_errors.py runs 1,000."""
    null = error_rates(Scenario(90, 90, 1), trials=200)
    assert 0.01 <= null["any found for everyone"] <= 0.09 and 0.91 <= null["covered"] <= 0.99
    least = minimum_detectable_effect(90, 3).points
    gains = {"personalised": least, "standard": least / 2}
    rates = error_rates(Scenario(90, 90, 1, gains, drop_out=0, late=0), trials=200)
    assert rates["found by a t-test"] < rates["found"] and 0.7 < rates["found"] < 0.9


def test_the_smallest_effect_is_the_textbooks_for_two_arms():
    assert minimum_detectable_effect(128, 2, with_earlier=0).smallest == pytest.approx(
        0.5, abs=0.005
    )
    assert minimum_detectable_effect(128, 2).smallest == pytest.approx(0.4, abs=0.005)
    needed = minimum_detectable_effect(25, 3).needed
    assert (
        minimum_detectable_effect(needed, 3).smallest
        <= 0.2
        < minimum_detectable_effect(needed - 1, 3).smallest
    )
    assert isinf(minimum_detectable_effect(6, 3).smallest)
