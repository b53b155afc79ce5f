"""Bayesian Knowledge Tracing: each skill is known or not, and each answer may teach it.

The model is that of Corbett and Anderson (1995), with no forgetting.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reread.content import Answer, Reading
from reread.students.curriculum import Curriculum
from reread.students.history import History
from reread.students.model import Floats, Parameters
from reread.students.published_state import PublishedState
from reread.students.skills import Skills, restored, stored

_USUAL = (0.5, 0.1, 0.25, 0.12)
# Guesses and slips stay under a half, or knowing a skill could come to mean failing it.
_LIMITS = (0.99, 0.6, 0.49, 0.49)


@dataclass(frozen=True)
class KnowledgeTracing:
    """A fitted BKT model. `rates` has a row each for P(L0), P(T), P(guess) and P(slip)."""

    skills: Skills
    rates: Floats

    @classmethod
    def fit(
        cls, answers: Sequence[Answer], readings: Sequence[Reading], curriculum: Curriculum
    ) -> "KnowledgeTracing":
        """Find the most probable rates, by a pattern search that groups for all skills at once."""
        model = cls.load({}, curriculum)
        chains = _Chains(History(model.skills, answers))
        rates, best = model.rates, chains.log_posterior(model.rates)
        for step in (0.5, 0.3, 0.3, 0.15, 0.15, 0.08, 0.04, 0.02):
            for row, limit in enumerate(_LIMITS):
                for sign in (1, -1):
                    tried = rates.copy()
                    tried[row] = np.clip(tried[row] + sign * step * limit, 0.005, limit)
                    log_posterior = chains.log_posterior(tried)
                    rates, best = (
                        np.where(log_posterior > best, tried, rates),
                        np.maximum(log_posterior, best),
                    )
        return cls(model.skills, rates)

    @classmethod
    def load(cls, parameters: Parameters, curriculum: Curriculum) -> "KnowledgeTracing":
        skills = Skills(curriculum)
        return cls(skills, restored(skills.keys(), parameters.get("skills", {}), *_USUAL))

    @property
    def curriculum(self) -> Curriculum:
        return self.skills.curriculum

    def parameters(self) -> Parameters:
        return {"method": "bkt", "skills": stored(self.skills.keys(), *self.rates)}

    def forecast(self, answers: Sequence[Answer], readings: Sequence[Reading] = ()) -> Floats:
        history = History(self.skills, answers)
        asked, (right, _) = history.asked, _Chains(history).run(self.rates)
        lead = self.skills.flat(asked) * (right - self._untagged)
        return self._untagged + asked.total(lead / asked.weight)

    def state(self, answers: Sequence[Answer], readings: Sequence[Reading] = ()) -> PublishedState:
        history = History(self.skills, answers)
        chains = _Chains(history)
        known = self.rates[0] + history.final_by_skill(
            chains.run(self.rates)[1] - self.rates[0, history.asked.skill]
        )
        lead = _right(known, *self.rates[2:]) - self._untagged

        def chance(exercise: str) -> float:
            asked = self.skills.ask(np.array([self.skills.items.get(exercise, -1)]))
            return float(self._untagged + self.skills.flat(asked) @ lead[asked.skill])

        seen = np.bincount(history.asked.skill, chains.share, self.skills.count).astype(float)
        return PublishedState(self.skills, known, seen, chance)

    @property
    def _untagged(self) -> float:
        return float(_right(self.rates[0], *self.rates[2:])[-1])


def _right(known: Floats, guess: Floats, slip: Floats) -> Floats:
    return known * (1 - slip) + (1 - known) * guess


class _Chains:
    """Each student's answers on each skill, stepped through side by side."""

    def __init__(self, history: History) -> None:
        asked, groups = history.asked, history.by_skill
        self._skill, self._previous = asked.skill, groups.previous
        self._score = history.score[asked.row]
        self.share = asked.weight * history.counted[asked.row]
        place = groups.sums(np.ones(len(asked.row))).astype(np.intp)
        self._steps = np.split(np.argsort(place, kind="stable"), np.bincount(place).cumsum()[1:-1])

    def run(self, rates: Floats) -> tuple[Floats, Floats]:
        """Return each entry's chance of a right answer before it, and of knowing after it."""
        rights, after = np.empty(len(self._skill)), np.empty(len(self._skill))
        for number, entries in enumerate(self._steps):
            first, learn, guess, slip = rates[:, self._skill[entries]]
            known = after[self._previous[entries]] if number else first
            rights[entries] = right = _right(known, guess, slip)
            score = self._score[entries]
            seen = known * (score * (1 - slip) / right + (1 - score) * slip / (1 - right))
            after[entries] = known + self.share[entries] * (seen + (1 - seen) * learn - known)
        return rights, after

    def log_posterior(self, rates: Floats) -> Floats:
        """Return each skill's log-likelihood, with a weak prior around the usual rates."""
        right, _ = self.run(rates)
        logs = self._score * np.log(right) + (1 - self._score) * np.log1p(-right)
        pull = 5 * ((rates.T - _USUAL) ** 2).sum(axis=1)
        return np.asarray(np.bincount(self._skill, self.share * logs, rates.shape[1]) - pull, float)
