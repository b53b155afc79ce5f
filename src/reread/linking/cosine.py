"""The published methods: cosines between a question and whole paragraphs, and their ensembles."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from reread.arrays import Floats
from reread.errors import ModelError
from reread.linking.evidence import Evidence, Layout, Query
from reread.messages import Message
from reread.progress import Progress
from reread.text.encoders import Encoder, Role, Vectors, unit
from reread.text.encoders.cache import encode
from reread.text.encoders.projection import Projection
from reread.text.words import Analyser

Embed = Callable[[Sequence[str], Role, Progress], Vectors]

_MOST_SHARED_WORDS, _FEWEST_SHARED_WORDS = 10_000, 5


def plain(encoder: Encoder) -> Embed:
    return partial(encode, encoder)


def stacked(first: Encoder, second: Encoder) -> Embed:
    """Embed with both encoders, and join their vectors end to end."""
    return lambda *job: unit(np.hstack([encode(first, *job), encode(second, *job)]))


def projected(
    first: Encoder, second: Encoder, layout: Layout, analyser: Analyser, progress: Progress
) -> Embed:
    """Embed with the first encoder, and map into the second's space as the book's words do."""
    counts = Counter(word for passage in layout.passages for word in analyser.words(passage.text))
    words = [word for word, _ in counts.most_common(_MOST_SHARED_WORDS)]
    source, target = (encode(encoder, words, "passage", progress) for encoder in (first, second))
    shared = source.any(axis=1) & target.any(axis=1)
    if shared.sum() < _FEWEST_SHARED_WORDS:
        raise ModelError(
            Message(
                "The two models share only {count} of the book's words, too few to learn a "
                "projection. Check that both know its language.",
                count=int(shared.sum()),
            )
        )
    projection = Projection.fit(source[shared], target[shared])
    return lambda *job: projection(encode(first, *job))


class CosineScorer:
    """A section scores its nearest paragraph's cosine, or with `mean` the mean of them all."""

    def __init__(
        self, layout: Layout, embed: Embed, progress: Progress, mean: bool = False
    ) -> None:
        self._layout = layout
        self._embed = embed
        self._mean = mean
        self._passages = embed([passage.text for passage in layout.passages], "passage", progress)
        self.dimensions = self._passages.shape[1]

    def prepare(self, queries: Sequence[Query], progress: Progress) -> Floats:
        return self._embed([query.text for query in queries], "query", progress)

    def evidence(self, queries: Sequence[Query], prepared: Floats) -> Evidence:
        layout = self._layout
        cosines = prepared @ self._passages.T
        best = layout.best(cosines)
        pooled = layout.total(cosines) / np.diff(layout.starts) if self._mean else best
        return Evidence(
            cosines, {"score": pooled}, {"near": best.max(axis=1), "mean": cosines.mean(axis=1)}
        )


class InterpolatedScorer:
    """Late fusion of two scorers' section scores."""

    def __init__(self, first: CosineScorer, second: CosineScorer, alpha: float) -> None:
        self._first, self._second, self._alpha = first, second, alpha

    def prepare(self, queries: Sequence[Query], progress: Progress) -> Floats:
        return np.hstack([part.prepare(queries, progress) for part in (self._first, self._second)])

    def evidence(self, queries: Sequence[Query], prepared: Floats) -> Evidence:
        first = self._first.evidence(queries, prepared[:, : self._first.dimensions])
        second = self._second.evidence(queries, prepared[:, self._first.dimensions :])
        return Evidence(
            interpolate(first.passages, second.passages, self._alpha),
            {"score": interpolate(first.sections["score"], second.sections["score"], self._alpha)},
        )


def interpolate(first: Floats, second: Floats, alpha: float) -> Floats:
    return alpha * first + (1 - alpha) * second
