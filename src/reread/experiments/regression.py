"""Least squares whose errors allow for unequal variances, small samples and repeated students.

The covariance is the bias-reduced cluster-robust one (CR2), with Satterthwaite's degrees of
freedom as Bell and McCaffrey apply them. With one row for each student it is HC2, and with two
arms and nothing else it gives Welch's standard error.
"""

import numpy as np
from numpy.typing import NDArray

from reread.arrays import Floats

_NOTHING = 1e-9


class RobustRegression:
    """Ordinary least squares (OLS), fitted by SVD so that columns may be redundant.

    `clusters` numbers the students from 0.
    """

    def __init__(self, design: Floats, outcome: Floats, clusters: NDArray[np.intp]) -> None:
        left, scales, right = np.linalg.svd(design, full_matrices=False)
        kept = scales > _NOTHING * scales[0]
        self._basis, self._scales, self._span = left[:, kept], scales[kept], right[kept]
        self._outcome, self._clusters = outcome, clusters
        self._residuals = outcome - self._basis @ (self._basis.T @ outcome)
        self._inflated = self._basis * _inverse_root(1 - (self._basis**2).sum(1))[:, None]
        for cluster in np.flatnonzero(np.bincount(clusters) > 1):
            own = self._basis[rows := clusters == cluster]
            values, vectors = np.linalg.eigh(np.eye(len(own)) - own @ own.T)
            self._inflated[rows] = (vectors * _inverse_root(values)) @ vectors.T @ own

    def can_estimate(self, contrast: Floats) -> bool:
        """Tell whether the data determine a contrast, without a row that is fitted exactly."""
        if not np.allclose(self._span.T @ (self._span @ contrast), contrast):
            return False
        exact = 1 - (self._basis**2).sum(1) < _NOTHING
        return np.allclose(self._basis[exact] @ self._direction(contrast), 0)

    def estimate(self, contrasts: Floats) -> tuple[Floats, Floats]:
        """The value of each row of `contrasts`, and their covariance."""
        directions = self._direction(contrasts).T
        influence = self._by_student(self._inflated @ directions * self._residuals[:, None])
        return self._outcome @ self._basis @ directions, influence.T @ influence

    def degrees_of_freedom(self, contrast: Floats) -> float:
        """Give Satterthwaite's degrees of freedom for a contrast (Bell and McCaffrey, 2002)."""
        weights = (self._inflated @ self._direction(contrast))[:, None]
        own, shared = self._by_student(weights**2)[:, 0], self._by_student(self._basis * weights)
        lost = (shared**2).sum(1)
        squares = (own * (own - 2 * lost)).sum() + ((shared.T @ shared) ** 2).sum()
        return float((own - lost).sum() ** 2 / squares) if squares > 0 else 0

    def _direction(self, contrasts: Floats) -> Floats:
        return np.asarray(contrasts @ self._span.T / self._scales)

    def _by_student(self, values: Floats) -> Floats:
        sums = np.zeros((self._clusters.max() + 1, values.shape[1]))
        np.add.at(sums, self._clusters, values)
        return sums


def _inverse_root(values: Floats) -> Floats:
    return np.where(values > _NOTHING, np.maximum(values, _NOTHING) ** -0.5, 0)
