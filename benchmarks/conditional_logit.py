"""Fit a conditional logit model (McFadden, 1974), where several alternatives may be right."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize


@dataclass
class Choices:
    """A row of `inputs` for each alternative. `lengths` says how many each choice has.

    `weight` is what each choice counts for. The loss is that of picking any right alternative,
    mixed by `spread` with that of picking each of them.
    """

    inputs: np.ndarray
    is_right: np.ndarray
    lengths: np.ndarray
    weight: float = 1.0
    spread: float = 0.0


def fit(parts: list[Choices], penalty: np.ndarray, prior: np.ndarray) -> np.ndarray:
    """Return the weights, each drawn toward its `prior` by a squared `penalty`."""
    inputs = np.concatenate([part.inputs for part in parts], dtype=np.float32)
    is_right = np.concatenate([part.is_right for part in parts])
    lengths = np.concatenate([part.lengths for part in parts])
    sizes = [len(part.lengths) for part in parts]
    weight = np.repeat([part.weight for part in parts], sizes)
    spread = np.repeat([part.spread for part in parts], sizes)
    starts = np.cumsum(lengths) - lengths
    row = np.repeat(np.arange(len(lengths)), lengths)
    even = is_right / np.add.reduceat(is_right, starts, dtype=int)[row]
    # Whitening the inputs lets the search converge in a few dozen steps.
    scatter = (inputs * weight[row, None]).T @ inputs / lengths.mean()
    whiten = np.linalg.cholesky(np.linalg.inv(scatter + np.diag(2 * penalty + 1)))

    def loss(step: np.ndarray) -> tuple[float, np.ndarray]:
        change = whiten @ step
        scores = (inputs @ (prior + change).astype(np.float32)).astype(float)
        scores -= np.maximum.reduceat(scores, starts)[row]
        odds = np.exp(scores)
        total = np.add.reduceat(odds, starts)
        right = np.add.reduceat(odds * is_right, starts) + 1e-300
        each = np.add.reduceat(scores * even, starts)
        losses = np.log(total) - (1 - spread) * np.log(right) - spread * each
        target = (1 - spread[row]) * odds * is_right / right[row] + spread[row] * even
        slope = (weight[row] * (odds / total[row] - target)).astype(np.float32) @ inputs
        return weight @ losses + penalty @ change**2, whiten.T @ (slope + 2 * penalty * change)

    found = minimize(loss, np.zeros(len(prior)), jac=True, method="L-BFGS-B", tol=1e-6)
    return prior + whiten @ found.x
