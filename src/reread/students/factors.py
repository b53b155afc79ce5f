"""Performance Factors Analysis, and Comprehension Factor Analysis.

PFA (Pavlik, Cen and Koedinger, 2009) adds up, for each of a question's skills, its easiness and
the worth of each earlier right and wrong answer. CFA (Thaker, Carvalho and Koedinger, 2019) adds
the worth of each reading, and a term for the student.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reread.content import Answer, Reading
from reread.sparse import Sparse
from reread.stats import sigmoid
from reread.students.curriculum import Curriculum
from reread.students.history import History
from reread.students.logistic import fit_logistic
from reread.students.model import Floats, Numbers, Parameters
from reread.students.published_state import PublishedState
from reread.students.skills import Skills, restored, stored


@dataclass(frozen=True)
class FactorModel:
    """A fitted PFA or CFA model.

    `factors` has a row each for easiness, right answers, wrong answers and readings.
    """

    method: str
    skills: Skills
    intercept: float
    factors: Floats

    @classmethod
    def fit(
        cls,
        answers: Sequence[Answer],
        readings: Sequence[Reading],
        curriculum: Curriculum,
        method: str,
    ) -> "FactorModel":
        skills = Skills(curriculum)
        history = History(skills, answers, readings if method == "cfa" else ())
        if not history.counted.any():
            return cls.load({"method": method}, curriculum)
        asked, rows = history.asked, np.arange(history.size)
        # A count's weight has a tighter prior than a skill's easiness.
        scales = np.array([[1], [0.2], [0.2], [0.2]])
        features = [
            Sparse.of(values, asked.skill, asked.row, (skills.count, history.size))
            for values in _counts_before(history) * skills.flat(asked) * scales
        ]
        if method == "cfa":
            students = int(history.student.max()) + 1
            features.append(Sparse.of(1, history.student, rows, (students, history.size)))
        intercept = Sparse.of(1, np.zeros_like(rows), rows, (1, history.size))
        design = Sparse.vstack([*features, intercept]).T
        penalties = np.append(np.ones(design.shape[1] - 1), 1e-3)
        solved = fit_logistic(design, history.score, history.counted.astype(float), penalties)
        factors = solved[: 4 * skills.count].reshape(4, -1) * scales
        return cls(method, skills, float(solved[-1]), factors)

    @classmethod
    def load(cls, parameters: Parameters, curriculum: Curriculum) -> "FactorModel":
        skills = Skills(curriculum)
        factors = restored(skills.keys(), parameters.get("skills", {}), 0, 0, 0, 0)
        return cls(parameters["method"], skills, parameters.get("intercept", 0.5), factors)

    @property
    def curriculum(self) -> Curriculum:
        return self.skills.curriculum

    def parameters(self) -> Parameters:
        skills = stored(self.skills.keys(), *self.factors)
        return {"method": self.method, "intercept": self.intercept, "skills": skills}

    def forecast(self, answers: Sequence[Answer], readings: Sequence[Reading] = ()) -> Floats:
        history = History(self.skills, answers, readings)
        logits = self._logits(history)
        return sigmoid(logits + history.by_student.before(self._student(history, logits)))

    def state(self, answers: Sequence[Answer], readings: Sequence[Reading] = ()) -> PublishedState:
        """Readings move predictions, but not mastery: reading alone closes no gap."""
        history = History(self.skills, answers, readings)
        done = history.final_by_skill(_done(history))
        base = self.intercept + self._student(history, self._logits(history))[-1:].sum()
        own = self.factors[0] + self.factors[1] * done.real + self.factors[2] * done.imag
        read = own + self.factors[3] * history.readings_in_all()

        def chance(exercise: str) -> float:
            asked = self.skills.ask(np.array([self.skills.items.get(exercise, -1)]))
            return float(sigmoid(base + self.skills.flat(asked) @ read[asked.skill]))

        return PublishedState(self.skills, sigmoid(base + own), done.real + done.imag, chance)

    def _logits(self, history: History) -> Floats:
        asked = history.asked
        own = (self.factors[:, asked.skill] * _counts_before(history)).sum(axis=0)
        return self.intercept + asked.total(own * self.skills.flat(asked) / asked.weight)

    def _student(self, history: History, logits: Floats) -> Floats:
        """Return CFA's student term after each answer.

        It comes from the student's own answers, by one Newton step under the fit's prior, so
        that new students have one too.
        """
        if self.method != "cfa":
            return np.zeros(history.size)
        chance = sigmoid(logits)
        sums = history.by_student.sums(
            history.counted * (history.score - chance + 1j * chance * (1 - chance))
        )
        return np.asarray(sums.real / (sums.imag + 1), float)


def _done(history: History) -> Numbers:
    """Count right answers (the real part) and wrong ones (the imaginary) after each entry."""
    outcome = history.counted * (history.score + 1j * (1 - history.score))
    return history.by_skill.sums(outcome[history.asked.row] * history.asked.weight)


def _counts_before(history: History) -> Floats:
    done = history.by_skill.before(_done(history))
    read = history.by_skill.sums(history.readings[1])
    return np.array([np.ones(len(done)), done.real, done.imag, read])
