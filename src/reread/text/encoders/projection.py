"""Learn a map from one encoder's vectors to another's: an MLP with two hidden layers, by Adam."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from reread.text.encoders import Vectors, unit

_HIDDEN = (256, 256)
_MOST_EPOCHS, _PATIENCE = 50, 2
_BATCH = 128
_HELD_BACK = 0.2
_RATE = 2e-3


@dataclass(frozen=True)
class Projection:
    """Each layer is a matrix whose last row is its bias."""

    layers: list[Vectors]

    @classmethod
    def fit(cls, source: Vectors, target: Vectors) -> Self:
        """Minimise squared error plus cosine loss, until held-back pairs stop improving."""
        draw = np.random.default_rng(0)
        sizes = pairwise([source.shape[1], *_HIDDEN, target.shape[1]])
        model = cls([_initial(inputs, outputs, draw) for inputs, outputs in sizes])
        model.layers[-1] *= 0.1  # start near zero, not at a random map that must be unlearnt
        held, rows = np.split(draw.permutation(len(source)), [int(len(source) * _HELD_BACK) + 1])
        adam = _Adam(model.layers)
        history = []
        for _ in range(_MOST_EPOCHS):
            for batch in np.array_split(draw.permutation(rows), len(rows) // _BATCH + 1):
                adam.step(model.gradients(source[batch], target[batch]))
            history.append(model.loss(source[held], target[held]))
            if len(history) - 1 - np.argmin(history) >= _PATIENCE:
                break
        return model

    def __call__(self, vectors: Vectors) -> Vectors:
        """A zero vector, which stands for no match, stays zero."""
        projected: Vectors = unit(self._forward(vectors)[-1]) * vectors.any(axis=1, keepdims=True)
        return projected

    def loss(self, source: Vectors, target: Vectors) -> float:
        output = self._forward(source)[-1]
        return float(((output - target) ** 2 - unit(output) * target).sum(axis=1).mean() + 1)

    def gradients(self, source: Vectors, target: Vectors) -> list[Vectors]:
        *inputs, output = self._forward(source)
        direction = unit(output)
        cosine = (direction * target).sum(axis=1, keepdims=True)
        length = np.linalg.norm(output, axis=1, keepdims=True) + np.float32(1e-9)
        error = (2 * (output - target) - (target - cosine * direction) / length) / len(source)
        found = []
        for layer, fed in zip(self.layers[::-1], inputs[::-1], strict=True):
            found.append(np.vstack([fed.T @ error, error.sum(axis=0)]))
            error = (error @ layer[:-1].T) * (fed > 0)
        return found[::-1]

    def _forward(self, vectors: Vectors) -> list[Vectors]:
        states = [vectors]
        for layer in self.layers:
            summed = states[-1] @ layer[:-1] + layer[-1]
            states.append(summed if layer is self.layers[-1] else np.maximum(summed, 0))
        return states


def _initial(inputs: int, outputs: int, draw: np.random.Generator) -> Vectors:
    weights = draw.normal(0, (2 / inputs) ** 0.5, (inputs, outputs))
    return np.vstack([weights, np.zeros(outputs)]).astype(np.float32)


class _Adam:
    def __init__(self, layers: list[Vectors]) -> None:
        self._state = [(layer, np.zeros_like(layer), np.zeros_like(layer)) for layer in layers]
        self._steps = 0

    def step(self, gradients: list[Vectors]) -> None:
        self._steps += 1
        rate = _RATE * (1 - 0.999**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        for (layer, mean, square), gradient in zip(self._state, gradients, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.001 * (gradient * gradient - square)
            layer -= rate * mean / (np.sqrt(square) + 1e-8)
