"""What every student model offers, and the figures that it returns."""

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from reread.content import Answer, Reading
from reread.students.curriculum import Curriculum

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Numbers = NDArray[Any]
Parameters = dict[str, Any]


class Mastery(NamedTuple):
    """The chance of solving a typical question without guessing, with its 90% interval.

    `terms` add up to the log-odds of `value`. `weak_spot` is the chance that the skill is well
    below what this student usually manages.
    """

    value: float
    low: float
    high: float
    terms: Mapping[str, float]
    weak_spot: float = 0.0


class Prediction(NamedTuple):
    """The chance of a right answer, luck included. `terms` add up to the log-odds of solving."""

    probability: float
    terms: Mapping[str, float]


class State(Protocol):
    """What is known of one student. Any id may be asked for, known or not."""

    def topic(self, topic: str) -> Mastery: ...

    def concept(self, concept: str) -> Mastery: ...

    def predict(self, exercise: str) -> Prediction: ...


class StudentModel(Protocol):
    """Fitted parameters, bound to a curriculum. Each student's answers come oldest first."""

    @property
    def curriculum(self) -> Curriculum: ...

    def parameters(self) -> Parameters:
        """Plain JSON for `load`. It holds nothing about any one student."""

    def state(self, answers: Sequence[Answer], readings: Sequence[Reading] = ()) -> State:
        """From one student's own work."""

    def forecast(self, answers: Sequence[Answer], readings: Sequence[Reading] = ()) -> Floats:
        """The chance of each answer being right, from only what its student did before it."""


def counts(answer: Answer) -> bool:
    """Whether an answer is evidence. Owning up to a miss is; success with the key open isn't."""
    return answer.kind == "marked" or (answer.kind == "self-marked" and answer.score < 0.5)


def total(terms: Mapping[str, Floats]) -> Floats:
    return reduce(np.add, terms.values())
