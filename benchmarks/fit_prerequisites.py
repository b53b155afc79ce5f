"""Fit the judge of prerequisites, and measure it on concepts that it was not fitted on.

    python benchmarks/fit_prerequisites.py BOOK PAIRS [--domain NAME] [--save]

The names are dealt into six folds. Each pair is judged by a model fitted without any pair that
has a name from either of its two folds.
"""

import argparse
from itertools import combinations_with_replacement
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from reread.concepts import Prerequisites
from reread.concepts.mlp import MLP, feature_matrix
from reread.concepts.prerequisites import LIKELY, compare
from reread.evaluation.concepts import Score, in_book, read_pairs
from reread.formats import read_book
from reread.stats import sigmoid

FOLDS, DEALS = 6, 10


def fit(columns, labels, strength=0.2):
    """Logistic regression, written as a network: x = max(x, 0) - max(-x, 0)."""
    inputs = feature_matrix(columns)
    mean, scale = inputs.mean(axis=0), inputs.std(axis=0) + np.float32(0.02)
    model = LogisticRegression(C=strength).fit((inputs - mean) / scale, labels)
    signs = np.array([1.0, -1.0])
    hidden = model.coef_.T * signs
    return MLP(
        np.array(list(columns)), mean, scale, hidden, np.zeros(2), signs, model.intercept_[0]
    )


def rows(columns, kept):
    return {name: column[kept] for name, column in columns.items()}


def held_out(columns, labels, names, seed):
    folds = np.sort((np.random.default_rng(seed).permutation(names.max() + 1) % FOLDS)[names])
    said = np.zeros(len(labels), bool)
    for both in combinations_with_replacement(range(FOLDS), 2):
        test, train = (folds == both).all(axis=1), ~np.isin(folds, both).any(axis=1)
        model = fit(rows(columns, train), labels[train])
        said[test] = sigmoid(model.logits(rows(columns, test))) >= LIKELY
    return Score((said & labels).sum(), said.sum(), labels.sum())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("book", type=Path)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("--domain")
    parser.add_argument("--save", action="store_true", help="ship the fit on all pairs")
    arguments = parser.parse_args()
    judge = Prerequisites.of(read_book(arguments.book))
    pairs = in_book(judge, read_pairs(arguments.pairs, arguments.domain))
    usages = [(judge.usage(pair.concept), judge.usage(pair.prerequisite)) for pair in pairs]
    columns, labels = compare(usages), np.array([pair.needed for pair in pairs])
    spelt = [[" ".join(sorted(usage.words)) for usage in both] for both in usages]
    names = np.unique(spelt, return_inverse=True)[1].reshape(-1, 2)
    scores = [held_out(columns, labels, names, seed) for seed in range(DEALS)]
    print(f"{len(pairs)} pairs, {labels.sum()} of them prerequisites")
    for figure in ("f1", "precision", "recall"):
        values = [getattr(score, figure) for score in scores]
        print(f"{figure} {np.mean(values):.3f} ({min(values):.3f} to {max(values):.3f})")
    if arguments.save:
        fit(columns, labels).save("prerequisites")


if __name__ == "__main__":
    main()
