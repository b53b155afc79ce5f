"""Score relevance with two stacked logistic regressions, fitted by benchmarks/reading_fit.py.

First: is the article about one of the section's own concepts? Then: is it close to the section,
and do the articles that are about its concepts refer to it and it to them?
"""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from scipy.special import softmax

from reread.linking.postings import Floats
from reread.recommend.outside.signals import Signals
from reread.stats import sigmoid

WEIGHTS = Path(__file__).with_name("weights.json")

Linear = Mapping[str, float]
"""A weight for each signal, and a `bias`."""

_SENSE = 0.55  # the closeness below which nothing is offered
_SENSE_BY_WORDS = 0.1
_FEWEST_WORDS = 0.04  # one shared word can bring two vectors close, so other words must agree
_NAMED_FROM, _NAMED_WEIGHT = -4.0, 1.0  # log-odds from which the first step lifts the score
_LEAST = -2.3  # the score below which nothing is offered
_MIDDLE, _TEMPERATURE = -2.0, 3.0  # only set the scale on which relevance is shown


class Weights(NamedTuple):
    named: Linear
    related: Linear

    @classmethod
    def shipped(cls, signals: Signals) -> Self:
        stored = json.loads(WEIGHTS.read_text(encoding="utf-8"))
        return cls(**stored["default" if signals.encoder else "lexical"])


def closeness(signals: Signals) -> Floats:
    """1 or more where an article is on the section's subject. A shared name counts for nothing."""
    columns = signals.columns
    if signals.encoder is None:
        return columns["tfidf_cosine"] / _SENSE_BY_WORDS
    together = (columns["meaning"] + columns["nearest"] / 2 + columns["tfidf_cosine"]) / _SENSE
    return np.asarray(np.minimum(together, columns["tfidf_cosine"] / _FEWEST_WORDS))


def graph_support(signals: Signals, named: Floats) -> Floats:
    """Propagate the first model's scores one step, between articles that mention each other."""
    return np.asarray(softmax(named, axis=1) @ signals.mutual)


def logits(columns: Mapping[str, Floats], weights: Linear) -> Floats:
    terms = (weight * columns[name] for name, weight in weights.items() if name != "bias")
    return np.asarray(sum(terms) + weights["bias"])


def relevance(signals: Signals, weights: Weights) -> Floats:
    """Score each article for each section from 0 to 1, with exactly 0 for one off the subject."""
    named = logits(signals.columns, weights.named)
    related = logits(
        signals.columns | {"graph_support": graph_support(signals, named)}, weights.related
    )
    score = related + _NAMED_WEIGHT * np.logaddexp(0, named - _NAMED_FROM)
    return np.where(
        (closeness(signals) >= 1) & (score >= _LEAST), sigmoid((score - _MIDDLE) / _TEMPERATURE), 0
    )
