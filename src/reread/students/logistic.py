"""Logistic regression on a sparse design, by Newton's method with conjugate gradients."""

from collections.abc import Callable
from functools import partial

import numpy as np

from reread.arrays import Floats
from reread.sparse import Sparse
from reread.stats import sigmoid

_MOST_STEPS = 50
_TOLERANCE = 1e-6


def fit_logistic(design: Sparse, shares: Floats, weights: Floats, penalties: Floats) -> Floats:
    """Return the coefficients that best predict each row's share of success.

    `weights` says how much each row counts, and `penalties` is each coefficient's ridge penalty.
    """

    def loss(coefficients: Floats) -> float:
        logits = design @ coefficients
        surprise = weights @ (np.logaddexp(0, logits) - shares * logits)
        return float(surprise + penalties @ coefficients**2 / 2)

    def times_hessian(variances: Floats, vector: Floats) -> Floats:
        return design.T @ (variances * (design @ vector)) + penalties * vector

    squares = design.T.with_data(design.T.data**2)
    coefficients: Floats = np.zeros(design.shape[1])
    for _ in range(_MOST_STEPS):
        chances = sigmoid(design @ coefficients)
        gradient = design.T @ (weights * (chances - shares)) + penalties * coefficients
        if np.abs(gradient).max() < _TOLERANCE * weights.sum():
            break
        variances = weights * chances * (1 - chances)
        step = _solve(partial(times_hessian, variances), gradient, squares @ variances + penalties)
        before = loss(coefficients)
        while loss(coefficients - step) > before:
            step /= 2
        coefficients = coefficients - step
    return coefficients


def _solve(times: Callable[[Floats], Floats], target: Floats, diagonal: Floats) -> Floats:
    """Solve a positive definite system roughly, by conjugate gradients scaled by its diagonal."""
    solution, residual = np.zeros_like(target), target.copy()
    direction = residual / diagonal
    size = first_size = residual @ direction
    for _ in range(len(target)):
        moved = times(direction)
        length = size / (direction @ moved)
        solution += length * direction
        residual -= length * moved
        size, last_size = residual @ (residual / diagonal), size
        if size < 1e-3 * first_size:
            break
        direction = residual / diagonal + size / last_size * direction
    return solution
