"""A sparse matrix in NumPy arrays, with SciPy's names for the few operations that Reread uses.

SciPy would add 140 MB to the install, and a fifth to a short run. The tests compare the two.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from reread.arrays import Floats, Ints

_PRODUCTS_AT_ONCE = 2_000_000


def spans(starts: Ints, lengths: Ints) -> Ints:
    """Return all the positions of the ranges that begin at `starts`, one range after another."""
    positions = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
    positions += np.arange(len(positions))
    return positions


@dataclass(frozen=True, eq=False)
class Sparse:
    """A matrix in compressed sparse row form. Each row's columns are sorted and distinct."""

    data: Floats
    indices: Ints
    indptr: Ints
    shape: tuple[int, int]

    @classmethod
    def of(
        cls, values: ArrayLike, rows: ArrayLike, columns: ArrayLike, shape: tuple[int, int]
    ) -> "Sparse":
        """Build a matrix from its entries. Those in the same place are added up.

        `values` may be one number for all. They are single precision, unless they are an array
        of doubles.
        """
        width = max(shape[1], 1)
        cells = np.asarray(rows, np.int64) * width + np.asarray(columns, np.int64)
        is_double = isinstance(values, np.ndarray) and values.dtype == np.float64
        data = np.broadcast_to(np.asarray(values, float if is_double else np.float32), cells.shape)
        order = np.argsort(cells, kind="stable")
        cells = cells[order]
        first = np.flatnonzero(np.diff(cells, prepend=-1))
        row, column = np.divmod(cells[first], width)
        indptr = np.searchsorted(row, np.arange(shape[0] + 1))
        return cls(np.add.reduceat(data[order], first), column, indptr, shape)

    @classmethod
    def vstack(cls, blocks: Sequence["Sparse"]) -> "Sparse":
        """Put matrices of one width under one another."""
        lengths = np.concatenate([[0], *(np.diff(block.indptr) for block in blocks)])
        return cls(
            np.concatenate([block.data for block in blocks]),
            np.concatenate([block.indices for block in blocks]),
            np.cumsum(lengths),
            (len(lengths) - 1, blocks[0].shape[1]),
        )

    @cached_property
    def rows(self) -> Ints:
        """The row of each entry, as `indices` holds its column."""
        return np.repeat(np.arange(self.shape[0]), np.diff(self.indptr))

    @cached_property
    def T(self) -> "Sparse":
        """The transpose."""
        return Sparse.of(self.data, self.indices, self.rows, (self.shape[1], self.shape[0]))

    def with_data(self, data: Floats) -> "Sparse":
        """Give the same places other values."""
        return replace(self, data=data)

    def row(self, number: int) -> tuple[Ints, Floats]:
        """Return the columns and values of one row's entries."""
        entries = slice(self.indptr[number], self.indptr[number + 1])
        return self.indices[entries], self.data[entries]

    def at(self, rows: ArrayLike, columns: ArrayLike) -> Floats:
        """Look up the values at these places. The two arguments are broadcast together."""
        wanted = np.asarray(rows, np.int64) * self.shape[1] + np.asarray(columns, np.int64)
        place = np.searchsorted(self._cells[:-1], wanted)
        values = self.data.take(place, mode="clip") if len(self.data) else 0
        return np.where(self._cells[place] == wanted, values, 0).astype(self.data.dtype)

    def toarray(self) -> Floats:
        """Return the matrix as a dense array."""
        dense = np.zeros(self.shape, self.data.dtype)
        dense[self.rows, self.indices] = self.data
        return dense

    def sum(self, axis: int) -> Floats:
        """Add up each column (axis 0) or each row (axis 1)."""
        groups = self.rows if axis else self.indices
        return np.bincount(groups, self.data, self.shape[1 - axis]).astype(self.data.dtype)

    def multiply(self, other: "Sparse | ArrayLike") -> "Sparse":
        """Multiply place by place, with a matrix or with anything that broadcasts to one."""
        if isinstance(other, Sparse):
            return self.with_data(self.data * other.at(self.rows, self.indices))
        factors = np.broadcast_to(np.asarray(other, self.data.dtype), self.shape)
        return self.with_data(self.data * factors[self.rows, self.indices])

    def __getitem__(self, rows: slice | Sequence[int] | NDArray[Any]) -> "Sparse":
        """Take some rows, by a slice, their numbers or a mask."""
        chosen = np.arange(self.shape[0])[rows]
        lengths = self.indptr[chosen + 1] - self.indptr[chosen]
        entries = spans(self.indptr[chosen], lengths)
        indptr = np.append(0, np.cumsum(lengths))
        shape = len(chosen), self.shape[1]
        return Sparse(self.data[entries], self.indices[entries], indptr, shape)

    def __add__(self, other: "Sparse") -> "Sparse":
        return Sparse.of(
            np.append(self.data, other.data),
            np.append(self.rows, other.rows),
            np.append(self.indices, other.indices),
            self.shape,
        )

    @overload
    def __matmul__(self, other: "Sparse") -> "Sparse": ...
    @overload
    def __matmul__(self, other: NDArray[Any]) -> Floats: ...
    def __matmul__(self, other: "Sparse | NDArray[Any]") -> "Sparse | Floats":
        """Multiply matrices. Where the product has few zeros, a dense `other` is much faster."""
        if other.shape[0] != self.shape[1]:
            raise ValueError(f"The shapes {self.shape} and {other.shape} don't fit.")
        if isinstance(other, Sparse):
            return self._times_sparse(other)
        dtype = np.result_type(self.data, other)
        if other.ndim == 1:
            products = self.data * other[self.indices]
            return np.bincount(self.rows, products, self.shape[0]).astype(dtype)
        other = np.ascontiguousarray(other)
        product = np.empty((self.shape[0], other.shape[1]), dtype)
        for row, (start, stop) in enumerate(pairwise(self.indptr.tolist())):
            product[row] = self.data[start:stop] @ other[self.indices[start:stop]]
        return product

    def _times_sparse(self, other: "Sparse") -> "Sparse":
        """Multiply a block of rows at a time, so that the partial products fit in memory."""
        lengths = np.diff(other.indptr)
        before = np.append(0, np.cumsum(lengths[self.indices]))[self.indptr[:-1]]
        cuts = np.flatnonzero(np.diff(before // _PRODUCTS_AT_ONCE)) + 1
        blocks = []
        for start, stop in pairwise([0, *cuts.tolist(), self.shape[0]]):
            block = self[start:stop]
            counts = lengths[block.indices]
            entries = spans(other.indptr[block.indices], counts)
            products = np.repeat(block.data, counts) * other.data[entries]
            rows, shape = np.repeat(block.rows, counts), (stop - start, other.shape[1])
            blocks.append(Sparse.of(products, rows, other.indices[entries], shape))
        return Sparse.vstack(blocks)

    @cached_property
    def _cells(self) -> Ints:
        """Each entry's place in the flattened matrix, and last a place that matches none."""
        return np.append(self.rows * self.shape[1] + self.indices, -1)
