"""Ridge regression in its dual form, which suits many features, with out-of-fold scores."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from reread.sparse import Sparse
from reread.stats import sigmoid
from reread.text.encoders import Vectors

_PENALTY = 0.7
_ROWS_AT_ONCE = 200
_MOST_STEPS, _TOLERANCE = 300, 1e-4
_NEWTON_STEPS = 25


class Ridge(NamedTuple):
    """A column for each target. `weights` has the rows of the dense features first."""

    weights: Vectors
    bias: Vectors
    out_of_fold: Vectors
    """What each row scores when its fold is left out of the fit."""

    @classmethod
    def fit(
        cls, dense: Vectors, terms: Sparse, targets: Vectors, fold: NDArray[np.int_]
    ) -> "Ridge":
        """Fit on all rows, and once without each fold, all in one pass."""
        gram = dense @ dense.T
        gram += 1
        for start in range(0, len(dense), _ROWS_AT_ONCE):
            block = slice(start, start + _ROWS_AT_ONCE)
            gram[start:, block] += terms[start:] @ terms[block].toarray().T
            gram[block, block.stop :] = gram[block.stop :, block].T
        names, fold = np.unique(fold, return_inverse=True)
        kept = (fold[:, None] != np.arange(len(names) + 1))[:, :, None].astype(np.float32)
        means = (kept * targets[:, None]).sum(axis=0) / kept.sum(axis=0)
        duals = _solve(gram, kept, kept * (targets[:, None] - means))
        scores = _times(gram, duals) + means
        whole = duals[:, -1]
        return cls(
            np.vstack([dense.T @ whole, terms.T @ whole]).astype(np.float32),
            means[-1] + whole.sum(axis=0),
            scores[np.arange(len(fold)), fold],
        )


def platt_scaling(scores: Vectors, labels: Vectors) -> tuple[Vectors, Vectors]:
    """For each column, the slope and shift that turn scores into log-odds (Platt, 1999)."""
    lines = []
    for score, label in zip(scores.T, labels.T, strict=True):
        yes, no = label.sum(), (1 - label).sum()
        target = np.where(label > 0, (yes + 1) / (yes + 2), 1 / (no + 2))
        inputs, line = np.column_stack([score, np.ones(len(score))]), np.zeros(2)
        for _ in range(_NEWTON_STEPS):
            chance = sigmoid(inputs @ line)
            hessian = (inputs.T * chance * (1 - chance)) @ inputs + 0.01 * np.eye(2)
            line += np.linalg.solve(hessian, inputs.T @ (target - chance) - 0.01 * line)
        lines.append(line)
    slopes, shifts = np.array(lines, np.float32).T
    return slopes, shifts


def _solve(gram: Vectors, kept: Vectors, residual: Vectors) -> Vectors:
    """Conjugate gradients for each fit and target, over the rows that the fit has `kept`."""
    duals, direction = np.zeros_like(residual), residual.copy()
    size = (residual**2).sum(axis=0)
    enough = _TOLERANCE**2 * size
    for _ in range(_MOST_STEPS):
        if (size <= enough).all():
            break
        image = kept * _times(gram, direction) + _PENALTY * direction
        step = size / np.maximum((direction * image).sum(axis=0), 1e-30)
        duals += step * direction
        residual = residual - step * image
        size, before = (residual**2).sum(axis=0), size
        direction = residual + size / np.maximum(before, 1e-30) * direction
    return duals


def _times(gram: Vectors, columns: Vectors) -> Vectors:
    product: Vectors = gram @ columns.reshape(len(gram), -1)
    return product.reshape(columns.shape)
