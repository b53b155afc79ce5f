"""Multilayer perceptrons (MLPs) as plain arrays. benchmarks/fit_concepts.py fits them."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from reread.concepts.stream import Floats

Columns = dict[str, Floats]
"""Named figures, each with a row for everything that is judged."""

_BATCH = 8192
FOLDER = Path(__file__).with_name("fitted")


@dataclass(frozen=True)
class MLP:
    """A multilayer perceptron with one hidden ReLU layer, over standardised features `names`."""

    names: NDArray[np.str_]
    mean: Floats
    scale: Floats
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    @classmethod
    def named(cls, name: str) -> Self:
        with np.load(FOLDER / f"{name}.npz", allow_pickle=False) as arrays:
            return cls(*(arrays[field.name] for field in fields(cls)))

    def save(self, name: str) -> None:
        np.savez_compressed(FOLDER / f"{name}.npz", **asdict(self))

    def logits(self, columns: Mapping[str, Floats]) -> Floats:
        starts = range(0, max(len(columns[self.names[0]]), 1), _BATCH)
        return np.concatenate([self._batch(columns, slice(s, s + _BATCH)) for s in starts])

    def _batch(self, columns: Mapping[str, Floats], rows: slice) -> Floats:
        inputs = feature_matrix({name: columns[name][rows] for name in self.names.tolist()})
        inputs -= self.mean
        inputs /= self.scale
        active = np.maximum(inputs @ self.hidden + self.hidden_bias, 0)
        return np.asarray(active @ self.output + self.output_bias, np.float64)


def feature_matrix(columns: Mapping[str, Floats]) -> NDArray[Any]:
    """Put the features side by side, on a signed log scale, since most are counts."""
    values = np.array(list(columns.values()), np.float32)
    for row in values:
        np.copysign(np.log1p(np.abs(row)), row, out=row)
    return values.T
