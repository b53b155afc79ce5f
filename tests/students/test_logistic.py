"""Sparse logistic regression, with scikit-learn's as the oracle."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from reread.sparse import Sparse
from reread.stats import sigmoid
from reread.students.logistic import fit_logistic


def test_the_fit_is_that_of_scikit_learn():
    random = np.random.default_rng(0)
    features = random.exponential(2, (400, 12)) * (random.random((400, 12)) < 0.2)
    right = random.random(400) < sigmoid(features @ random.normal(size=12) + 0.7)
    weights = random.random(400) + 0.5
    dense = np.column_stack([features, np.ones(400)])
    design = Sparse.of(dense[dense != 0], *dense.nonzero(), dense.shape)

    ours = fit_logistic(design, right.astype(float), weights, np.append(np.ones(12), 0))

    theirs = LogisticRegression(tol=1e-9, max_iter=1000).fit(features, right, weights)
    np.testing.assert_allclose(ours, [*theirs.coef_[0], *theirs.intercept_], atol=1e-3)
