"""How a question responds to a student's level, and how answers move a belief about that level.

Posteriors are log-odds, with the class's average at 0. Evidence takes two forms. A Gaussian sum is a
complex number, with precision times level in the real part and precision in the imaginary. A
topic's evidence is a likelihood on a grid of levels instead: lucky guesses make it lopsided, and
a Gaussian then misjudges who has a gap.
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
    """For each question: its log-odds for an average student, how sharply it tells students
    apart, and the chance of a lucky guess."""

    easiness: Floats
    discrimination: Floats
    guess: Floats

    @cached_property
    def log_likelihoods(self) -> tuple[Numbers, Numbers]:
        """At each level of the grid: of a wrong answer, and how much more of a right one."""
        right = p_correct(
            self.easiness[:, None] + self.discrimination[:, None] * GRID, self.guess[:, None]
        )
        wrong = np.log1p(-right)
        return wrong.astype(np.float32), (np.log(right) - wrong).astype(np.float32)


def p_correct(logits: Floats, guess: Floats) -> Floats:
    solved: Floats = sigmoid(logits)
    return guess + (1 - guess - SLIP) * solved


def gradient_and_information(logits: Floats, guess: Floats, score: Floats) -> tuple[Floats, Floats]:
    """The slope of each answer's log-likelihood in the log-odds, and its Fisher information."""
    solved, span = sigmoid(logits), 1 - guess - SLIP
    right = guess + span * solved
    slope = span * solved * (1 - solved)
    ratio = slope / (right * (1 - right))
    return (score - right) * ratio, slope * ratio


def gaussian_update(sums: Numbers, prior: Floats | float, variance: float) -> tuple[Floats, Floats]:
    """How far the evidence moves a level from its prior, and the variance that is left."""
    left = variance / (1 + variance * sums.imag)
    return left * (sums.real - sums.imag * prior), left


def likelihoods(logs: Numbers) -> Numbers:
    scaled: Numbers = np.exp(np.maximum(logs - logs.max(axis=1, keepdims=True), _NEGLIGIBLE))
    return scaled


def topic_prior(level: Floats, variance: Floats, gap_rate: float) -> Numbers:
    """On the grid, with mean `level`: most topics lie near it, and a few have been missed."""
    away = GRID - np.clip(level + gap_rate * _GAP_DEPTH, -4.5, 4.5).astype(np.float32)[:, None]
    near = np.maximum(variance, 0.09).astype(np.float32)[:, None]
    prior: Numbers = normal_density(away, near, 1 - gap_rate) + normal_density(
        away + _GAP_DEPTH, near + 0.5, gap_rate
    )
    return prior


def grid_update(prior: Numbers, likelihood: Numbers) -> tuple[Floats, Floats]:
    """As `gaussian_update`, on the grid."""
    before, after = (prior @ _POWERS).T, ((prior * likelihood) @ _POWERS).T
    mean = after[1] / after[0]
    return (mean - before[1] / before[0]).astype(float), (after[2] / after[0] - mean**2).astype(
        float
    )


def grid_reach(belief: Numbers, share: float) -> Floats:
    """How far from each belief's mean lies the level that has this share of it below."""
    belief = belief / belief.sum(axis=1, keepdims=True)
    below, rows = belief.cumsum(axis=1), np.arange(len(belief))
    cell = (below < share).sum(axis=1)
    level = GRID[cell] + (GRID[1] - GRID[0]) * (
        0.5 - (below[rows, cell] - share) / belief[rows, cell]
    )
    return np.asarray(level - belief @ GRID, float)


def normal_density(away: Numbers, variance: Numbers | np.float32, mass: float = 1) -> Numbers:
    """A normal density, up to a constant factor, kept clear of underflow."""
    logs = away * away
    logs *= -0.5 / variance
    np.maximum(logs, _NEGLIGIBLE, out=logs)
    np.exp(logs, out=logs)
    logs *= mass / np.sqrt(variance)
    return logs
