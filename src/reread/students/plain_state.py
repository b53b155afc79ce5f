"""The state of a published model, which has one figure for each skill and no interval."""

from collections.abc import Callable
from dataclasses import dataclass
from math import log

from reread.stats import wilson
from reread.students.model import Floats, Mastery, Prediction
from reread.students.skills import Skills

_MASTERED = 0.6


@dataclass(frozen=True)
class PlainState:
    """The interval is the one that the number of answers alone would give, and any skill that
    isn't mastered is a weak spot."""

    skills: Skills
    mastery: Floats
    answers: Floats
    chance: Callable[[str], float]

    def topic(self, topic: str) -> Mastery:
        return self._mastery(*self._rolled_up(topic))

    def concept(self, concept: str) -> Mastery:
        skill = self.skills.concepts.get(concept, -1)
        return self._mastery(self.mastery[skill], self.answers[skill])

    def predict(self, exercise: str) -> Prediction:
        chance = self.chance(exercise)
        return Prediction(chance, {"topic": _logits(chance)})

    def _rolled_up(self, topic: str) -> tuple[float, float]:
        skill = self.skills.topics.get(topic, -1)
        if not self.skills.inner[skill]:
            return self.mastery[skill], self.answers[skill] + 1e-9
        below = [self._rolled_up(child) for child in self.skills.curriculum.children[topic]]
        answers = sum(count for _, count in below)
        return sum(value * count for value, count in below) / answers, answers

    @staticmethod
    def _mastery(value: float, answers: float) -> Mastery:
        value = min(max(float(value), 1e-6), 1 - 1e-6)
        around = wilson(value, float(answers) + 1, z=1.645)
        terms = {"topic": _logits(value)}
        return Mastery(value, around.low, around.high, terms, float(value < _MASTERED))


def _logits(chance: float) -> float:
    return log(max(chance, 1e-9) / max(1 - chance, 1e-9))
