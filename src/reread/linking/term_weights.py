"""Weights that tell a section's own terms from those that it merely uses.

Each function takes counts of how many of a section's passages hold each term, and returns a
weight for each entry.
"""

import numpy as np

from reread.arrays import Floats
from reread.linking.postings import Counts
from reread.text.tfidf import bm25_idf


def burstiness(sections: Counts) -> Floats:
    """Return the share of a term's passages that repeat it within a section.

    A subject term comes in bursts, while the setting of a problem ("car", "student") is spread
    thinly. Church (2000) calls this adaptation.
    """
    share: Floats = 1 - sections.document_frequency() / (sections.collection_frequency() + 1)
    return share.astype(np.float32)


def introduction(sections: Counts) -> Floats:
    """Return how much each section adds to the uses of a term that came before it, times its IDF.

    A question belongs where the last thing that it needs is introduced.
    """
    total = np.cumsum(sections.count, dtype=np.float64) - sections.count
    earlier = total - np.repeat(total[sections.starts[:-1]], np.diff(sections.starts))
    growth = np.log1p(sections.count / (earlier + 0.7)).astype(np.float32)
    return growth * bm25_idf(sections.document_frequency(), sections.size)
