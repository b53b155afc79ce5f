"""Multilayer perceptrons (MLPs) as plain arrays. benchmarks/fit_concepts.py fits them."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from reread.arrays import Floats
from reread.content import Book
from reread.stats import sigmoid

Columns = dict[str, Floats]
"""Named figures, each with a row for everything that is judged."""

SHORT_BOOK = 150_000  # characters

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

    def chances(self, columns: Mapping[str, Floats]) -> Floats:
        """Give each row's probability. With no columns there are no rows."""
        return sigmoid(self.logits(columns)) if columns else np.zeros(0)

    def _batch(self, columns: Mapping[str, Floats], rows: slice) -> Floats:
        inputs = feature_matrix({name: columns[name][rows] for name in self.names.tolist()})
        inputs -= self.mean
        inputs /= self.scale
        active = np.maximum(inputs @ self.hidden + self.hidden_bias, 0)
        return np.asarray(active @ self.output + self.output_bias, np.float64)


def model_for(book: Book, name: str) -> str:
    """Name the model to use. A short book repeats its terms far less, so it has its own."""
    is_short = sum(len(passage.text) for passage in book.passages) < SHORT_BOOK
    return f"{name}_short" if is_short else name


def as_columns(rows: Sequence[Mapping[str, float]]) -> Columns:
    """Turn rows that all have the same names into a column for each name."""
    names = rows[0] if rows else ()
    return {name: np.array([row[name] for row in rows], float) for name in names}


def feature_matrix(columns: Mapping[str, Floats]) -> NDArray[Any]:
    """Put the features side by side, on a signed log scale, since most are counts."""
    values = np.array(list(columns.values()), np.float32)
    for row in values:
        np.copysign(np.log1p(np.abs(row)), row, out=row)
    return values.T
