"""The published models, held against independent implementations."""

from collections import Counter
from itertools import product
from math import prod

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from reread.content import Answer, Topic
from reread.students import Curriculum, Tags, fit, load
from reread.students.mastery import Beta, posterior

CURRICULUM = Curriculum(
    [Topic(name, "") for name in "ab"], {name: Tags({name: 1}) for name in "ab"}
)
RATES = (0.3, 0.2, 0.2, 0.1)  # P(L0), P(T), P(guess), P(slip)


def hidden_markov_probability(scores):
    """Sum over every path of hidden states, which shares no formula with BKT's update."""
    first, learn, guess, slip = RATES
    moves = [[1 - learn, learn], [0, 1]]
    marks = [[1 - guess, guess], [slip, 1 - slip]]
    return sum(
        [1 - first, first][path[0]]
        * prod(moves[path[n]][path[n + 1]] for n in range(len(path) - 1))
        * prod(marks[state][score] for state, score in zip(path, scores, strict=True))
        for path in product([0, 1], repeat=len(scores))
    )


def test_bkt_is_the_two_state_hidden_markov_model():
    model = load({"method": "bkt", "skills": {"topic:a": RATES}}, CURRICULUM)
    for scores in product([0, 1], repeat=6):
        chances = model.forecast([Answer("ann", "a", score) for score in scores])
        likelihood = np.where(scores, chances, 1 - chances).prod()
        assert likelihood == pytest.approx(hidden_markov_probability(scores))


def test_bkt_recovers_the_rates_that_made_the_answers():
    random, (first, learn, guess, slip) = np.random.default_rng(0), RATES
    answers = []
    for student in map(str, range(1500)):
        knows = random.random() < first
        for _ in range(10):
            answers.append(
                Answer(student, "a", int(random.random() < (1 - slip if knows else guess)))
            )
            knows = knows or random.random() < learn
    fitted = fit(answers, [], CURRICULUM, "bkt").parameters()["skills"]["topic:a"]
    assert fitted == pytest.approx(RATES, abs=0.04)


def test_pfa_agrees_with_a_logistic_regression_in_statsmodels():
    random = np.random.default_rng(0)
    truth = np.array([-0.4, 0.35, 0.05, 0.5, 0.2, -0.15])
    answers, design = [], []
    for student in map(str, range(1000)):
        seen = Counter()
        for skill in random.choice(["a", "b"], 12).tolist():
            own = [1, seen[skill, 1], seen[skill, 0]]
            design.append([*own, 0, 0, 0] if skill == "a" else [0, 0, 0, *own])
            score = int(random.logistic() < truth @ design[-1])
            answers.append(Answer(student, skill, score))
            seen[skill, score] += 1
    reference = sm.Logit([answer.score for answer in answers], np.array(design)).fit(disp=False)
    model = fit(answers, [], CURRICULUM, "pfa")
    slopes = [value for own in model.parameters()["skills"].values() for value in own[1:3]]
    assert slopes == pytest.approx(reference.params[[1, 2, 4, 5]], abs=0.01)
    assert model.forecast(answers) == pytest.approx(reference.predict(), abs=0.01)


def test_mastery_from_one_sitting_is_the_mean_of_scipys_beta_posterior():
    found = posterior(0.7, [Answer("ann", "a", score) for score in (1, 0, 0, 0)])
    assert found.mean == pytest.approx(stats.beta(1.4 + 1, 0.6 + 3).mean())
    one_order = stats.betabinom(4, 1.4, 0.6).pmf(1) / 4
    assert np.exp(Beta(0.7, 2).log_evidence(1, 4)) == pytest.approx(one_order)
