"""Weigh a method's evidence into a ranking, with probabilities.

benchmarks/fit_linker.py fits the numbers in weights.json.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np

from reread.arrays import Floats, Ints
from reread.linking.evidence import Evidence
from reread.stats import sigmoid, softmax

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
INTERCEPT = "intercept"
_LEADING = 20


@dataclass(frozen=True)
class Weights:
    """A linear ranker and three logistic models, each by the names of its inputs."""

    signals: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """For each trait of a question, what it adds to the weight of each signal."""
    inverse_temperature: float = 1.0
    """Turns the scores into log-probabilities."""
    in_book: Mapping[str, float] = field(default_factory=dict)
    """Gives the logit that the question is of the book's subject."""
    covered: Mapping[str, float] = field(default_factory=dict)
    """Gives the logit that the book has the question's chapter, if it is of the subject."""
    first: Mapping[str, float] = field(default_factory=dict)
    """Gives the logit that the first section is right, if the book has that chapter."""
    in_quizzes: bool = False
    """Whether a quiz's questions inform each other. The published methods take each alone."""

    @classmethod
    def of(cls, name: str) -> Self:
        return cls(**json.loads(WEIGHTS_FILE.read_bytes())[name])

    def scores(self, evidence: Evidence) -> Floats:
        """Return a row for each question and a column for each section."""
        total = np.zeros_like(next(iter(evidence.sections.values())))
        traits = trait_inputs(evidence)
        # A baseline's one signal may be in any unit, so its whole spread is divided out.
        power = 1 if len(evidence.sections) == 1 else 0.5
        for name, signal in evidence.sections.items():
            if not signal.any():  # as where no question has a formula, a key or feedback
                continue
            weight = sum(self.signals[trait][name] * value for trait, value in traits.items())
            total += normalise(signal, power) * np.reshape(weight, (-1, 1))
        return total

    def softmax(self, scores: Floats) -> Floats:
        """Return each section's probability from the scores alone."""
        return softmax(scores, self.inverse_temperature)


def normalise(signal: Floats, power: float = 0.5) -> Floats:
    """Centre each row, and divide it by a power of its spread among the leading sections.

    The square root evens out short and long questions, yet lets a weak signal stay weak.
    """
    centred = signal - signal.mean(axis=1, keepdims=True)
    leading = np.sort(centred, axis=1)[:, -_LEADING:]
    spread = leading.std(axis=1, keepdims=True) + 0.3 * centred.std(axis=1, keepdims=True)
    scaled: Floats = centred / (spread + np.float32(3e-4)) ** power
    return scaled


def ranking(scores: Floats) -> tuple[Ints, Floats]:
    """Return the sections best first, in book order where they tie, and their scores so ordered."""
    order = np.argsort(-scores.round(4), axis=1, kind="stable")
    return order, np.take_along_axis(scores, order, axis=1)


def trait_inputs(evidence: Evidence) -> dict[str, Floats]:
    return {INTERCEPT: np.ones(len(evidence.passages), np.float32)} | evidence.traits


def probability(
    weights: Mapping[str, float], inputs: Mapping[str, Floats], offset: Floats | float = 0.0
) -> Floats:
    """Apply a logistic model. A baseline that has none can't tell, and is taken to be sure."""
    if not weights:
        return np.ones_like(inputs[INTERCEPT])
    logits = sum(weight * inputs[name] for name, weight in weights.items())
    return sigmoid(np.asarray(logits + offset))
