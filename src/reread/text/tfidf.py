"""Inverse document frequency (IDF) and TF-IDF, for every part of Reread that weighs terms."""

import numpy as np
from numpy.typing import ArrayLike

from reread.arrays import Floats


def bm25_idf(document_frequency: ArrayLike, documents: int) -> Floats:
    """Return the IDF of BM25 (Robertson and Zaragoza, 2009), in Lucene's never negative form."""
    idf: Floats = np.log((documents + 1) / (np.asarray(document_frequency) + 0.5))
    return idf.astype(np.float32)


def classic_idf(document_frequency: ArrayLike, documents: int, *, smooth: bool = True) -> Floats:
    """Return 1 + log(N / df) (Spärck Jones, 1972), as scikit-learn computes it.

    `smooth` counts one more document that holds every term, so that an unseen term has an IDF.
    """
    frequency = np.asarray(document_frequency, np.float32)
    idf: Floats = 1 + np.log((documents + smooth) / (frequency + smooth))
    return idf


def sublinear_tf(counts: ArrayLike) -> Floats:
    """Return 1 + log(count), for counts of at least 1."""
    damped: Floats = 1 + np.log(counts)
    return damped


def tfidf(tf: ArrayLike, idf: ArrayLike, document: ArrayLike | None = None) -> Floats:
    """Return TF-IDF weights with cosine normalisation (Salton and Buckley, 1988).

    The arguments have one item for each term in each document, like the entries of a sparse
    matrix. Without `document`, all the entries belong to one document.
    """
    weights = np.multiply(tf, idf)
    rows = np.zeros(len(weights), np.int64) if document is None else np.asarray(document)
    lengths = np.sqrt(np.bincount(rows, weights**2)).clip(min=1e-9).astype(weights.dtype)
    normalised: Floats = weights / lengths[rows]
    return normalised
