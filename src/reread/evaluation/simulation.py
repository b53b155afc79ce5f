"""A simulated class with planted gaps.

It is unlike the fitted model on purpose: gaps are all or nothing, abilities have heavy tails,
the response curve is a normal one, and students differ in carelessness.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from statistics import NormalDist

import numpy as np

from reread.content import Answer, Exercise
from reread.students import Curriculum

START = datetime(2025, 9, 1, 9)


@dataclass
class SimulatedClass:
    """The hidden truth, in standard deviations of a response's noise.

    `gaps` holds how far each planted gap, by student and topic, sets its student back. Change it
    between sittings to simulate learning.
    """

    curriculum: Curriculum
    abilities: dict[str, float]
    slips: dict[str, float]
    gaps: dict[tuple[str, str], float]
    difficulties: dict[str, float]
    discrimination: dict[str, float]
    miskeyed: frozenset[str]
    random: np.random.Generator

    def solving(self, student: str, exercise: str) -> float:
        """The chance that a student can work a question out."""
        topics = self.curriculum.exercises[exercise].main
        behind = max((self.gaps.get((student, topic), 0) for topic in topics), default=0)
        lead = self.abilities[student] - behind - self.difficulties[exercise]
        return NormalDist().cdf(self.discrimination[exercise] * lead) * (1 - self.slips[student])

    def sit(
        self,
        exercises: Sequence[str] | None = None,
        *,
        quiz: str = "",
        time: datetime | None = START,
        questions: Mapping[str, Exercise] | None = None,
    ) -> list[Answer]:
        """Everyone answers these exercises, by default all. `questions` adds the choices made."""
        answers = []
        for student in self.abilities:
            for place, name in enumerate(
                self.curriculum.exercises if exercises is None else exercises
            ):
                solving, guess = self.solving(student, name), self.curriculum.exercises[name].guess
                right = bool(self.random.random() < solving + (1 - solving) * guess)
                score, response = self._marked(name, right, (questions or {}).get(name))
                when = time + timedelta(seconds=45 * place) if time else None
                answers.append(Answer(student, name, score, when, quiz, response=response))
        return answers

    def _marked(self, name: str, right: bool, question: Exercise | None) -> tuple[float, str]:
        keys = question.answers if question else ()
        others = [choice for choice in question.choices if choice not in keys] if question else []
        if name in self.miskeyed:
            # The choice that is truly right is among those marked wrong.
            if right:
                return 0.0, others[0] if others else ""
            others = others[1:]
            right = bool(self.random.random() < (1 / (len(others) + 1) if keys else 1 / 3))
        if right:
            return 1.0, " | ".join(keys)
        return 0.0, others[self.random.integers(len(others))] if others else ""


def simulate_class(
    curriculum: Curriculum,
    students: int | Sequence[str] = 25,
    *,
    seed: int = 0,
    gap_share: float = 0.2,
    spread: float = 0.45,
    hard_topics: Sequence[str] = (),
    miskeyed: Sequence[str] = (),
) -> SimulatedClass:
    """`spread` is how uneven the students are. Most have a gap in each of the `hard_topics`."""
    random = np.random.default_rng(seed)
    names = [f"s{n + 1:02}" for n in range(students)] if isinstance(students, int) else students
    topics = dict.fromkeys(t for tags in curriculum.exercises.values() for t in tags.main)
    abilities = {name: 0.9 + spread * 0.85 * float(random.standard_t(7)) for name in names}
    gaps = {
        (name, topic): float(random.uniform(1.3, 2.3))
        for name in names
        for topic in topics
        if random.random() < (0.7 if topic in hard_topics else gap_share)
    }
    return SimulatedClass(
        curriculum,
        abilities,
        {name: float(random.beta(2, 40)) for name in names},
        gaps,
        {name: float(random.uniform(-1, 1)) for name in curriculum.exercises},
        {name: float(random.lognormal(0, 0.25)) for name in curriculum.exercises},
        frozenset(miskeyed),
        random,
    )
