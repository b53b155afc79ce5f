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
    """The chance of a right answer to the course's own questions on a skill.

    `low` and `high` are its 90% interval, and `terms` add up to the logit of `value`.
    """

    value: float
    low: float
    high: float
    terms: Mapping[str, float]


class Prediction(NamedTuple):
    """The chance of a right answer, luck included. `terms` add up to the logit of solving."""

    probability: float
    terms: Mapping[str, float]


class State(Protocol):
    """What is known of one student. Any id may be asked for, known or not."""

    def topic(self, topic: str) -> Mastery: ...

    def concept(self, concept: str) -> Mastery: ...

    def predict(self, exercise: str) -> Prediction: ...

    def forecast(self, topic: str) -> float | None:
        """Return the share right to expect on the topic's questions that are still to come.

        Those are the ones that other students have answered. It is None unless half of the topic's
        students have answered one of them.
        """


class StudentModel(Protocol):
    """Fitted parameters, bound to a curriculum. Each student's answers come oldest first."""

    @property
    def curriculum(self) -> Curriculum: ...

    def parameters(self) -> Parameters:
        """Return plain JSON for `load`. It holds nothing about any one student."""

    def state(self, answers: Sequence[Answer], readings: Sequence[Reading] = ()) -> State:
        """Return what one student's own work shows."""

    def forecast(self, answers: Sequence[Answer], readings: Sequence[Reading] = ()) -> Floats:
        """Predict each answer from only what its student did before it."""


def counts(answer: Answer) -> bool:
    """Say whether an answer is evidence. A retry with the key in sight is not."""
    return answer.kind != "after-key"


def total(terms: Mapping[str, Floats]) -> Floats:
    """Add up named terms."""
    return reduce(np.add, terms.values())
