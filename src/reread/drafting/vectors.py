"""Sparse unit vectors of counts, and the cosines between them."""

from collections.abc import Hashable, Sequence
from itertools import chain

import numpy as np

from reread.arrays import Flags, Floats
from reread.sparse import Sparse


def unit_vectors(items: Sequence[Sequence[Hashable]], *, by_rarity: bool = False) -> Sparse:
    """Count what each row lists, on a log scale, and weigh it by idf if `by_rarity`."""
    numbers: dict[Hashable, int] = {}
    columns = [numbers.setdefault(item, len(numbers)) for item in chain.from_iterable(items)]
    rows = np.repeat(np.arange(len(items)), np.array([len(row) for row in items], int))
    counts = Sparse.of(1, rows, columns, (len(items), len(numbers)))
    values = np.log1p(counts.data)
    if by_rarity:
        values *= np.log((len(items) + 1) / np.bincount(counts.indices)[counts.indices])
    return normalised(counts.with_data(values))


def normalised(vectors: Sparse) -> Sparse:
    """Give each row that isn't empty a length of 1."""
    lengths = np.sqrt(vectors.with_data(vectors.data**2).sum(axis=1)) + 1e-9
    return vectors.with_data(vectors.data / lengths[vectors.rows])


def cosines(ones: Sparse, others: Sparse) -> Floats:
    """Compare every row of one matrix with every row of another, over the columns of both."""
    in_ones, in_others = np.zeros((2, ones.shape[1]), bool)
    in_ones[ones.indices], in_others[others.indices] = True, True
    is_shared = in_ones & in_others
    return _dense(ones, is_shared) @ _dense(others, is_shared).T


def _dense(vectors: Sparse, is_wanted: Flags) -> Floats:
    """Return some columns of a matrix as an array."""
    kept, places = is_wanted[vectors.indices], np.cumsum(is_wanted) - 1
    dense = np.zeros((vectors.shape[0], is_wanted.sum()), np.float32)
    dense[vectors.rows[kept], places[vectors.indices[kept]]] = vectors.data[kept]
    return dense
