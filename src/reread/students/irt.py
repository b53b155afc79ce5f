"""The item response function, and Bayesian updates of a student's ability.

The function is the three-parameter logistic model of item response theory (IRT; Birnbaum, 1968),
in slope-intercept form and with a small slip. Abilities are logits, with the class's mean at 0.

Evidence takes two forms. A Gaussian likelihood is a complex number that holds its natural
parameters, so that one sum adds both: precision times mean in the real part, and precision in the
imaginary. A topic's likelihood is kept on a grid of abilities instead, since lucky guesses make
it lopsided.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reread.stats import sigmoid
from reread.students.model import Floats, Numbers

GRID = np.arange(-5.5, 5, 0.5, dtype=np.float32)
SLIP = 0.005
_GAP_DEPTH = 2.0

_POWERS = np.stack([GRID**0, GRID, GRID**2], axis=1)
_NEGLIGIBLE = -30


@dataclass(frozen=True)
class Items:
    """The IRT parameters of each question.

    `easiness` is the intercept, which is the logit for an average student. The usual difficulty
    is `-easiness / discrimination`. `guess` is the lower asymptote.
    """

    easiness: Floats
    discrimination: Floats
    guess: Floats

    @cached_property
    def probabilities(self) -> Floats:
        """The chance of a right answer to each question, at each ability of the grid."""
        logits = self.easiness[:, None] + self.discrimination[:, None] * GRID
        return p_correct(logits, self.guess[:, None])

    @cached_property
    def log_likelihoods(self) -> tuple[Numbers, Numbers]:
        """The log-likelihood of a wrong answer on the grid, and what a right one adds to it."""
        right = self.probabilities
        wrong = np.log1p(-right)
        return wrong.astype(np.float32), (np.log(right) - wrong).astype(np.float32)


def p_correct(logits: Floats, guess: Floats) -> Floats:
    """Return the chance of a right answer, lucky guesses and slips included."""
    solved: Floats = sigmoid(logits)
    return guess + (1 - guess - SLIP) * solved


def gradient_and_information(logits: Floats, guess: Floats, score: Floats) -> tuple[Floats, Floats]:
    """Return the slope of each answer's log-likelihood in the logit, and its Fisher information."""
    solved, span = sigmoid(logits), 1 - guess - SLIP
    right = guess + span * solved
    slope = span * solved * (1 - solved)
    ratio = slope / (right * (1 - right))
    return (score - right) * ratio, slope * ratio


def gaussian_update(sums: Numbers, prior: Floats | float, variance: float) -> tuple[Floats, Floats]:
    """Return the posterior mean less the prior mean, and the posterior variance."""
    posterior_variance = variance / (1 + variance * sums.imag)
    return posterior_variance * (sums.real - sums.imag * prior), posterior_variance


def likelihoods(logs: Numbers) -> Numbers:
    """Turn rows of log-likelihoods into likelihoods, each with a maximum of 1."""
    scaled: Numbers = np.exp(np.maximum(logs - logs.max(axis=1, keepdims=True), _NEGLIGIBLE))
    return scaled


def topic_prior(mean: Floats, variance: Floats, gap_rate: float) -> Numbers:
    """Return a mixture prior on the grid: most topics lie near its mean, and a few far below."""
    away = GRID - np.clip(mean + gap_rate * _GAP_DEPTH, -4.5, 4.5).astype(np.float32)[:, None]
    near = np.maximum(variance, 0.09).astype(np.float32)[:, None]
    prior: Numbers = normal_density(away, near, 1 - gap_rate) + normal_density(
        away + _GAP_DEPTH, near + 0.5, gap_rate
    )
    return prior


def grid_update(prior: Numbers, likelihood: Numbers) -> tuple[Floats, Floats]:
    """Do what `gaussian_update` does, for a prior and a likelihood on the grid."""
    before, after = (prior @ _POWERS).T, ((prior * likelihood) @ _POWERS).T
    mean = after[1] / after[0]
    step = mean - before[1] / before[0]
    variance = after[2] / after[0] - mean**2
    return step.astype(float), variance.astype(float)


def normal_density(away: Numbers, variance: Numbers | np.float32, mass: float = 1) -> Numbers:
    """Return a normal density, up to a constant factor, kept clear of underflow."""
    logs = away * away
    logs *= -0.5 / variance
    np.maximum(logs, _NEGLIGIBLE, out=logs)
    np.exp(logs, out=logs)
    logs *= mass / np.sqrt(variance)
    return logs
