"""The published method: a section scores the cosine of its nearest paragraph."""

from collections.abc import Sequence

from reread.linking.evidence import Evidence, Layout, Query
from reread.linking.postings import Floats
from reread.progress import Progress
from reread.text.encoders import Encoder
from reread.text.encoders.cache import encode


class CosineScorer:
    """Max-pooled cosine on whole paragraphs."""

    def __init__(self, layout: Layout, encoder: Encoder, progress: Progress) -> None:
        self._layout = layout
        self._encoder = encoder
        self._passages = encode(encoder, [p.text for p in layout.passages], "passage", progress)

    def prepare(self, queries: Sequence[Query], progress: Progress) -> Floats:
        return encode(self._encoder, [query.text for query in queries], "query", progress)

    def evidence(self, queries: Sequence[Query], prepared: Floats) -> Evidence:
        cosines = prepared @ self._passages.T
        best = self._layout.best(cosines)
        return Evidence(
            cosines, {"nearest": best}, {"near": best.max(axis=1), "mean": cosines.mean(axis=1)}
        )
