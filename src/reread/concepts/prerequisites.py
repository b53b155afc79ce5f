"""Whether one concept builds on another, from how a book uses the two."""

from collections.abc import Iterable
from functools import cached_property
from math import log, log1p, sqrt, tanh
from typing import Self

import numpy as np

from reread.arrays import Floats
from reread.concepts.contexts import Surroundings
from reread.concepts.cues import Cues
from reread.concepts.mlp import MLP, Columns, as_columns
from reread.concepts.stream import TokenStream
from reread.concepts.usage import Usage, Usages
from reread.content import Book

LIKELY = 0.35
"""The probability from which a pair counts as a prerequisite. F1 is best at half its own value."""


class Prerequisites:
    """Judges any pair of names, whether or not they are key concepts."""

    def __init__(self, usages: Usages) -> None:
        self.usage = usages.of

    @classmethod
    def of(cls, book: Book, *, language: str | None = None) -> Self:
        return cls(Usages(Surroundings.of(Cues(TokenStream(book, language)))))

    def probability(self, concept: str, prerequisite: str) -> float | None:
        """That a reader needs `prerequisite` first. None where the book lacks either name."""
        one, other = self.usage(concept), self.usage(prerequisite)
        if one is None or other is None:
            return None
        return 0.0 if one.words == other.words else float(self.chances([(one, other)])[0])

    def chances(self, pairs: Iterable[tuple[Usage, Usage]]) -> Floats:
        """For each pair, the probability that the first builds on the second."""
        return self._model.chances(compare(pairs))

    @cached_property
    def _model(self) -> MLP:
        return MLP.named("prerequisites")


def compare(pairs: Iterable[tuple[Usage, Usage]]) -> Columns:
    """What the model sees of each concept and its possible prerequisite."""
    rows = [
        {
            "taught_later": float(concept.later @ basis.home),
            "named_later": tanh(20 * (concept.first - basis.first)),
            **_side("concept", concept, basis),
            **_side("basis", basis, concept),
        }
        for concept, basis in pairs
    ]
    return as_columns(rows)


def _side(side: str, one: Usage, other: Usage) -> dict[str, float]:
    mentions, parts = float(one.counts.sum()), np.count_nonzero(one.counts)
    firmly = one.counts / (one.counts + 2)
    figures = {
        "chapters": log1p(one.chapters),
        "names_chapter": float(one.chapter_titles @ other.home),
        "resembles": 3 * float(one.resembles @ other.home),
        "rests_on": 3 * sqrt(one.rests_on @ other.home),
        "used_there": float(firmly @ other.home),
        "burst": log(mentions / parts) / 4,
        "reach": log(10 * firmly.sum() / (len(firmly) + 10)) / 4,
        "headed": log(30 * (one.headings + 0.5) / (mentions + 20)) / 4,
        "holds": float(other.words < one.words),
    }
    return {f"{side}_{name}": value for name, value in figures.items()}
