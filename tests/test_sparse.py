"""Sparse matrices, with SciPy's as the oracle."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import coo_array

from reread import sparse
from reread.sparse import Sparse


def drawn(random, height, width):
    count = random.integers(0, 2 * height * width + 1)
    rows, columns = (random.integers(0, max(size, 1), count) for size in (height, width))
    values = random.normal(size=count)
    oracle = coo_array((values, (rows, columns)), shape=(height, width))
    return Sparse.of(values, rows, columns, (height, width)), oracle.toarray()


@pytest.mark.parametrize("seed", range(4))
def test_each_operation_agrees_with_scipy(seed, monkeypatch):
    monkeypatch.setattr(sparse, "_PRODUCTS_AT_ONCE", 7)
    random = np.random.default_rng(seed)
    for height, width, depth in random.integers(0, 6, (40, 3)).tolist():
        (a, dense_a), (b, dense_b) = drawn(random, height, width), drawn(random, height, width)
        c, dense_c = drawn(random, width, depth)
        vector, mask = random.normal(size=width), random.random(height) < 0.5
        for ours, theirs in [
            (a, dense_a),
            (a.T, dense_a.T),
            (a + b, dense_a + dense_b),
            (a @ c, dense_a @ dense_c),
            (a.multiply(b), dense_a * dense_b),
            (a.multiply(vector), dense_a * vector),
            (a.multiply(mask[:, None]), dense_a * mask[:, None]),
            (a[mask], dense_a[mask]),
            (a[::-1], dense_a[::-1]),
            (Sparse.vstack([a, b]), np.vstack([dense_a, dense_b])),
        ]:
            assert ours.shape == theirs.shape
            assert_allclose(ours.toarray(), theirs, atol=1e-12)
            assert_allclose(ours.at(*np.indices(ours.shape)), theirs, atol=1e-12)
        assert_allclose(a @ dense_c, dense_a @ dense_c, atol=1e-12)
        assert_allclose(a @ vector, dense_a @ vector, atol=1e-12)
        for axis in (0, 1):
            assert_allclose(a.sum(axis), dense_a.sum(axis), atol=1e-12)


def test_one_value_counts_the_pairs_in_single_precision():
    counts = Sparse.of(1, [1, 0, 1, 1], [2, 0, 2, 1], (2, 3))
    assert counts.data.dtype == np.float32
    assert_array_equal(counts.row(1), [[1, 2], [1, 2]])


def test_shapes_that_do_not_fit_are_refused():
    with pytest.raises(ValueError, match="don't fit"):
        Sparse.of(1, [0], [0], (2, 3)) @ np.ones(4)
