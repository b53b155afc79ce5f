"""Weigh a method's evidence into a ranking, with probabilities.

benchmarks/fit_linker.py fits the numbers in weights.json.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from reread.linking.evidence import Evidence, standardise
from reread.linking.postings import Floats, Ints
from reread.stats import sigmoid

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
ALWAYS = "always"
_RIVALS = 20


@dataclass(frozen=True)
class Weights:
    """Three small linear models, each by the names of its inputs."""

    signals: Mapping[str, Mapping[str, float]]
    """For each trait of a question, what it adds to the weight of each signal."""
    in_book: Mapping[str, float]
    """Gives the log-odds that the book teaches the question."""
    first: Mapping[str, float]
    """Gives the log-odds that the first section is right, if the book does."""
    sharpness: float
    """How steeply the remaining probability falls with the other sections' scores."""

    @classmethod
    def of(cls, name: str) -> Self:
        return cls(**json.loads(WEIGHTS_FILE.read_bytes())[name])

    def scores(self, evidence: Evidence) -> Floats:
        """A row for each question and a column for each section."""
        total = np.zeros_like(next(iter(evidence.sections.values())))
        traits = trait_inputs(evidence)
        for name, signal in evidence.sections.items():
            weight = sum(self.signals[trait][name] * value for trait, value in traits.items())
            total += comparable(signal) * np.reshape(weight, (-1, 1))
        return total

    def softmax(self, scores: Floats) -> Floats:
        """Return each section's probability from the scores alone."""
        odds = np.exp(self.sharpness * (scores - scores.max(axis=1, keepdims=True)))
        probabilities: Floats = odds / odds.sum(axis=1, keepdims=True)
        return probabilities

    def taught(self, evidence: Evidence) -> Floats:
        """For each question, the probability that the book teaches it."""
        if not self.in_book:  # a baseline, which can't tell
            return np.ones(len(evidence.passages), np.float32)
        return _probability(self.in_book, match_inputs(evidence))

    def confidence(self, evidence: Evidence, ranked_scores: Floats) -> Floats:
        """The probability of each section, best first, if the book teaches the question."""
        first = _probability(self.first, first_inputs(evidence, ranked_scores))[:, None]
        rest = np.exp(self.sharpness * (ranked_scores[:, 1:] - ranked_scores[:, 1:2]))
        rest *= (1 - first) / np.maximum(rest.sum(axis=1, keepdims=True), 1)
        return np.hstack([first, np.minimum(rest, first)])


def comparable(signal: Floats) -> Floats:
    """Put a signal on a common scale, set by its leading sections so that size doesn't matter."""
    scores = standardise(signal)
    leading = np.sort(scores, axis=1)[:, -_RIVALS:]
    scaled: Floats = scores / (leading.std(axis=1, keepdims=True) + np.float32(0.3))
    return scaled


def ranking(scores: Floats) -> tuple[Ints, Floats]:
    """Sections best first, in book order where they tie, and their scores in that order."""
    order = np.argsort(-scores.round(4), axis=1, kind="stable")
    return order, np.take_along_axis(scores, order, axis=1)


def trait_inputs(evidence: Evidence) -> dict[str, Floats]:
    return {ALWAYS: np.ones(len(evidence.passages), np.float32)} | evidence.traits


def match_inputs(evidence: Evidence) -> dict[str, Floats]:
    """No traits: a question's form says nothing about whether a book teaches it."""
    return {ALWAYS: trait_inputs(evidence)[ALWAYS]} | evidence.match


def first_inputs(evidence: Evidence, ranked_scores: Floats) -> dict[str, Floats]:
    behind = ranked_scores[:, 1:] - ranked_scores[:, :1]
    lead = -np.log(np.exp(behind).sum(axis=1) + 1e-4)
    margin = np.log1p(-behind.max(axis=1, initial=-10))
    # The language is left out: with few books, it would only stand for their subjects.
    traits = {name: value for name, value in trait_inputs(evidence).items() if name != "english"}
    sections = np.full_like(lead, np.log(np.clip(ranked_scores.shape[1], 4, 500)))
    leads = {f"lead_{name}": lead * value for name, value in traits.items()}
    return traits | leads | {"margin": margin, "sections": sections}


def _probability(weights: Mapping[str, float], inputs: Mapping[str, Floats]) -> Floats:
    log_odds = sum(weight * inputs[name] for name, weight in weights.items())
    return sigmoid(np.asarray(log_odds))
