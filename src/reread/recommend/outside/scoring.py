"""The chance that a reading is worth assigning for a section, by logistic regression.

Articles and lessons have a model each, and each has a form that uses words alone.
benchmarks/reading_fit.py fits them.
"""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from reread.arrays import Floats
from reread.progress import Progress, silent
from reread.recommend.outside.comparison import Comparison
from reread.recommend.outside.signals import Signals, meaning_signals
from reread.stats import sigmoid
from reread.text.encoders import Encoder

WEIGHTS = Path(__file__).with_name("weights.json")

_WORTH_ENCODING = 0.04  # the chance by words from which a candidate's meaning is compared

Linear = Mapping[str, float]
"""A weight for each signal, and a `bias`."""


class Model(NamedTuple):
    """The weights for an article, and for a lesson or another textbook's section."""

    article: Linear
    lesson: Linear

    def chances(self, pairs: Comparison, signals: Signals) -> Floats:
        """Give a row for each section and a column for each candidate."""
        as_lesson, as_article = _logits(signals, self.lesson), _logits(signals, self.article)
        return sigmoid(np.where(pairs.is_lesson, as_lesson, as_article))


class Ranker(NamedTuple):
    """A model by `words` alone, which also shortlists for the one that knows `meaning` too."""

    words: Model
    meaning: Model

    @classmethod
    def shipped(cls) -> Self:
        stored = json.loads(WEIGHTS.read_text(encoding="utf-8"))
        return cls(Model(**stored["words"]), Model(**stored["meaning"]))

    def chances(
        self,
        pairs: Comparison,
        signals: Signals,
        encoder: Encoder | None,
        progress: Progress = silent,
    ) -> Floats:
        """Score each candidate for each section, given the signals from words."""
        by_words = self.words.chances(pairs, signals)
        is_plausible = by_words >= _WORTH_ENCODING
        shortlist = np.flatnonzero(is_plausible.any(axis=0))
        if encoder is None or not len(shortlist):
            return by_words
        signals = signals | meaning_signals(pairs, encoder, shortlist, progress)
        return np.where(is_plausible, self.meaning.chances(pairs, signals), by_words)


def _logits(signals: Signals, weights: Linear) -> Floats:
    terms = (weight * signals[name] for name, weight in weights.items() if name != "bias")
    return np.asarray(sum(terms) + weights["bias"])
