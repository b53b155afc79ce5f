"""The classic ways to match words, as baselines."""

from collections.abc import Sequence

import numpy as np

from reread.arrays import Floats
from reread.linking.evidence import Evidence, Layout, Query
from reread.linking.postings import Counts, Postings
from reread.linking.vocabulary import Vocabulary
from reread.progress import Progress
from reread.text.tfidf import classic_idf, sublinear_tf, tfidf
from reread.text.words import Analyser


class BaselineScorer:
    """Whole sections by BM25, or with `cosine` by the cosine of their TF-IDF vectors."""

    def __init__(self, layout: Layout, analyser: Analyser, cosine: bool = False) -> None:
        self._vocabulary = Vocabulary(analyser)
        body = self._vocabulary.read([passage.text for passage in layout.passages], learn=True)
        sections = Counts.of(body.content, layout.section_of[body.text], len(layout.sections))
        weigh = _tfidf if cosine else Counts.bm25
        self._sections, self._passages = weigh(sections), weigh(body.count(body.content))

    def prepare(self, queries: Sequence[Query], progress: Progress) -> Floats:
        return np.empty((len(queries), 0), np.float32)

    def evidence(self, queries: Sequence[Query], prepared: Floats) -> Evidence:
        words = self._vocabulary.read([query.text for query in queries])
        asked = words.count(words.content)
        return Evidence(self._passages.score(asked), {"score": self._sections.score(asked)})


def _tfidf(counts: Counts) -> Postings:
    """The question's side of the product is folded in. Its length changes no ranking."""
    idf = classic_idf(counts.document_frequency(), counts.size)
    return counts.weighted(tfidf(sublinear_tf(counts.count), idf, counts.text) * idf)
