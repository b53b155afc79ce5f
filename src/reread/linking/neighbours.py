"""The default method, helped by where the book places exercises that resemble the question."""

from collections.abc import Sequence

import numpy as np

from reread.arrays import Floats
from reread.content import Exercise
from reread.errors import InputError
from reread.linking.evidence import Evidence, Layout, Query
from reread.linking.hybrid import HybridScorer
from reread.linking.vocabulary import Vocabulary
from reread.messages import Message
from reread.progress import Progress
from reread.text.encoders import unit
from reread.text.words import Analyser

_ITSELF = 0.98  # from this cosine, a neighbour is taken for the question itself and left out
_INVERSE_TEMPERATURE = 10


class NeighbourScorer:
    """The exercises only vote for their sections: they are never offered as passages."""

    def __init__(
        self,
        base: HybridScorer,
        layout: Layout,
        exercises: Sequence[Exercise],
        analyser: Analyser,
        progress: Progress,
    ) -> None:
        index = {section.id: number for number, section in enumerate(layout.sections)}
        placed = sorted(
            (e for e in exercises if e.section in index), key=lambda e: index[e.section]
        )
        if not placed:
            raise InputError(
                Message("The book places no exercises in its sections. Use the default method.")
            )
        queries = [Query.of(exercise) for exercise in placed]
        self._base = base
        self._size = len(index)
        self._sections, self._starts = np.unique(
            [index[exercise.section] for exercise in placed], return_index=True
        )
        vectors = base.prepare(queries, progress)
        self._mean = vectors.sum(axis=0) / np.float32(len(vectors) + 1)
        self._vectors = unit(vectors - self._mean)
        self._vocabulary = Vocabulary(analyser)
        words = self._vocabulary.read([query.text for query in queries], learn=True)
        self._words = words.count(words.content).bm25()

    def prepare(self, queries: Sequence[Query], progress: Progress) -> Floats:
        return self._base.prepare(queries, progress)

    def evidence(self, queries: Sequence[Query], prepared: Floats) -> Evidence:
        evidence = self._base.evidence(queries, prepared)
        words = self._vocabulary.read([query.text for query in queries])
        cosines = unit(prepared - self._mean) @ self._vectors.T
        others = cosines < _ITSELF
        shared = self._words.score(words.count(words.content)) * others
        shared /= shared.max(axis=1, keepdims=True) + 1
        evidence.sections["exercises_meaning"] = self._votes(cosines * others)
        evidence.sections["exercises_words"] = self._votes(shared * 0.6)
        return evidence

    def _votes(self, likeness: Floats) -> Floats:
        """Return a soft maximum for each section. One with no exercises gets the others' mean."""
        votes = np.log(
            np.add.reduceat(np.exp(_INVERSE_TEMPERATURE * likeness), self._starts, axis=1)
        )
        scores = np.repeat(votes.mean(axis=1, keepdims=True), self._size, axis=1)
        scores[:, self._sections] = votes
        return scores
