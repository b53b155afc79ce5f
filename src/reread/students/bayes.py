"""The default student model: additive, Bayesian and explainable."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import exp
from typing import NamedTuple

import numpy as np

from reread.content import Answer, Reading
from reread.stats import sigmoid
from reread.students.curriculum import Curriculum
from reread.students.dependence import LocalDependence
from reread.students.history import History
from reread.students.irt import GRID, Items, gaussian_update, grid_reach, p_correct, topic_prior
from reread.students.model import Floats, Mastery, Parameters, Prediction, total
from reread.students.skills import QMatrix, Skills, restored, stored
from reread.students.terms import (
    Covariates,
    Evidence,
    Weights,
    ability_terms,
    prediction_terms,
    topic_posteriors,
)
from reread.students.tracing import Trace
from reread.students.weak_spots import WeakSpots, leaning

USUAL_EASINESS = 0.8
_DISTRACTOR_EFFECT = 0.9
_USUAL_GUESS = 0.1
_Z_90 = 1.645


@dataclass(frozen=True)
class BayesModel:
    """`easiness` is the log-odds of an average student on an average question. `offsets` say how the
    class's level on each skill differs from that on the one above."""

    skills: Skills
    weights: Weights
    items: Items
    easiness: float
    offsets: Floats
    dependence: LocalDependence

    @classmethod
    def load(cls, parameters: Parameters, curriculum: Curriculum) -> "BayesModel":
        saved = parameters.get("exercises", {})
        skills = Skills(curriculum.without(parameters.get("miskeyed", ())), saved)
        easiness = parameters.get("ease", USUAL_EASINESS)
        (offsets,) = restored(skills.keys(), parameters.get("skills", {}), 0)
        own, discrimination = restored(skills.items, saved, np.nan, 1)
        own = np.where(np.isnan(own), expected_easiness(skills, easiness, offsets), own)
        # Those who don't know do a little worse than chance: wrong choices are made to tempt.
        guess = np.where(
            skills.guess > 0, np.minimum(_DISTRACTOR_EFFECT * skills.guess, 0.9), _USUAL_GUESS
        )
        pairs = parameters.get("companions", {})
        dependence = LocalDependence.load(pairs, pairs.get("exercises", []), skills.items)
        weights = Weights(**parameters.get("weights", {}))
        return cls(
            skills, weights, Items(own, discrimination, guess), easiness, offsets, dependence
        )

    @property
    def curriculum(self) -> Curriculum:
        return self.skills.curriculum

    def parameters(self) -> Parameters:
        return {
            "method": "default",
            "weights": self.weights._asdict(),
            "ease": self.easiness,
            "miskeyed": sorted(self.curriculum.set_aside),
            "skills": stored(self.skills.keys(), self.offsets),
            "exercises": stored(self.skills.items, self.items.easiness, self.items.discrimination),
            "companions": {"exercises": list(self.skills.items), **self.dependence.parameters()},
        }

    def state(self, answers: Sequence[Answer], readings: Sequence[Reading] = ()) -> "BayesState":
        return BayesState(self, Trace(History(self.skills, answers, readings)))

    def forecast(self, answers: Sequence[Answer], readings: Sequence[Reading] = ()) -> Floats:
        trace = Trace(History(self.skills, answers, readings))
        logits, guess = self.logits(trace), self.items.guess[trace.history.asked.item]
        return p_correct(
            logits + self.dependence.term(trace.history, p_correct(logits, guess)), guess
        )

    def logits(self, trace: Trace) -> Floats:
        """For each answer, all terms but the dependence', from the answers before it."""
        evidence = trace.before(self.items, self.weights)
        return total(self.terms(trace.history.asked, evidence, trace.covariates))

    def terms(
        self, asked: QMatrix, evidence: Evidence, covariates: Covariates
    ) -> dict[str, Floats]:
        ability = ability_terms(asked, evidence, self.weights)
        return prediction_terms(asked, ability, evidence, covariates, self.items, self.weights)

    @cached_property
    def class_levels(self) -> list[float]:
        """For each skill, an average student's log-odds on an average question about it."""
        levels = np.full(self.skills.count, self.easiness)
        for own in [*self.skills.tree.layers, self.skills.tree.concepts]:
            levels[own] = levels[self.skills.above[own]] + self.offsets[own]
        return list(levels.tolist())

    @cached_property
    def weak_spots(self) -> WeakSpots:
        return WeakSpots(np.array(self.class_levels)[self.skills.tree.tested], self.easiness)


def expected_easiness(skills: Skills, easiness: float, offsets: Floats) -> Floats:
    """For each question, the easiness that its topics and concepts lead one to expect."""
    return easiness + skills.everything.total(offsets[skills.everything.skill])


class _Levels(NamedTuple):
    """One student's overall level and its variance. Then for each topic, and last for an
    unknown one: its prior, level, reach down and reach up; and its chance of being a weak spot."""

    overall: float
    doubt: float
    topics: list[list[float]]
    weak_spots: list[float]


class BayesState:
    def __init__(self, model: BayesModel, trace: Trace) -> None:
        self._model, self._trace = model, trace
        self._final = trace.final(model.items, model.weights)
        self._masteries: dict[str, Mastery] = {}

    def topic(self, topic: str) -> Mastery:
        if topic not in self._masteries:
            weak_spot = self._levels.weak_spots[self._model.skills.topics.get(topic, -1)]
            self._masteries[topic] = _mastery(*self._topic(topic), weak_spot)
        return self._masteries[topic]

    def concept(self, concept: str) -> Mastery:
        skills, weights = self._model.skills, self._model.weights
        skill = skills.concepts.get(concept, -1)
        terms, down, up = self._own(skills.above[skill])
        prior = terms["overall"] + terms.pop("chapter") + terms["topic"]
        step, left = map(
            float, gaussian_update(self._final.skills[skill], prior, exp(weights.concept))
        )
        terms |= {
            "class": self._model.class_levels[skill],
            "topic": prior - terms["overall"],
            "concept": step,
        }
        stays = left / exp(weights.concept)
        down, up = (((stays * reach) ** 2 + _Z_90**2 * left) ** 0.5 for reach in (down, up))
        return _mastery(terms, down, up)

    def predict(self, exercise: str) -> Prediction:
        item = self._model.skills.items.get(exercise, -1)
        probability, terms = self._predictions
        return Prediction(float(probability[item]), {k: float(v[item]) for k, v in terms.items()})

    def _topic(self, topic: str) -> tuple[dict[str, float], float, float]:
        """A chapter is the average of the topics below it, weighted by their answers."""
        skills = self._model.skills
        skill = skills.topics.get(topic, -1)
        if not skills.inner[skill]:
            return self._own(skill)
        below = skills.curriculum.children[topic]
        answers = self._practice[[skills.topics[child] for child in below]] + 1e-9
        shares = (answers / answers.sum()).tolist()
        terms, down, up = {"class": 0.0, "overall": 0.0, "chapter": 0.0, "topic": 0.0}, 0.0, 0.0
        for share, (own, own_down, own_up) in zip(shares, map(self._topic, below), strict=True):
            terms = {name: value + share * own[name] for name, value in terms.items()}
            down, up = down + (share * own_down) ** 2, up + (share * own_up) ** 2
        # The topics below share their doubt about the student overall.
        shared = (1 - sum(share**2 for share in shares)) * _Z_90**2 * self._levels.doubt
        return terms, (down + shared) ** 0.5, (up + shared) ** 0.5

    def _own(self, skill: int) -> tuple[dict[str, float], float, float]:
        """The terms, and how far the interval reaches down and up."""
        overall = self._levels.overall
        prior, level, down, up = self._levels.topics[skill]
        usual = self._model.class_levels[skill]
        chapter, topic = prior - overall, level - prior
        return {"class": usual, "overall": overall, "chapter": chapter, "topic": topic}, down, up

    @cached_property
    def _levels(self) -> _Levels:
        tree, final, weights = self._model.skills.tree, self._final, self._model.weights
        evidence = final._replace(topics=final.topics[tree.tested])
        overall, doubt, levels = topic_posteriors(tree, evidence, weights)
        own = np.r_[: len(self._model.skills.topics), -1]  # concepts are most of the skills
        prior, level = levels.prior[own], levels.level[own]
        belief = topic_prior(prior, levels.variance[own], weights.gap_rate) * final.topics[own]
        belief /= belief.sum(axis=1, keepdims=True)
        tested, weak_spots = tree.tested.clip(max=len(own) - 1), np.zeros(len(own))
        weak_spots[tested], if_missed = self._model.weak_spots.judge(evidence.topics)
        moved = leaning(belief[tested], weak_spots[tested], if_missed)
        level[tested] += np.minimum((moved - belief[tested]) @ GRID, 0)
        belief[tested] = moved
        down, up = -grid_reach(belief, 0.05), grid_reach(belief, 0.95)
        rows = np.column_stack([prior, level, down, up]).tolist()
        return _Levels(float(overall[0]), float(doubt[0]), rows, weak_spots.tolist())

    @cached_property
    def _practice(self) -> Floats:
        return self._trace.history.final_by_skill(self._trace.practice)

    @cached_property
    def _predictions(self) -> tuple[Floats, dict[str, Floats]]:
        model, trace, final = self._model, self._trace, self._final
        history, asked = trace.history, model.skills.everything
        ones = np.ones(len(asked.item))
        evidence = Evidence(
            final.overall * ones,
            final.lately * ones,
            final.just_now * ones,
            final.question,
            final.skills[asked.skill],
            final.topics[asked.skill[asked.tested]],
        )
        covariates = Covariates.counting(
            asked,
            self._practice[asked.skill],
            history.counted.sum() * ones,
            trace.final_by_item(trace.tries),
            history.readings_in_all()[asked.skill],
            history.readings_since() * ones,
        )
        terms = model.terms(asked, evidence, covariates)
        expected = p_correct(model.logits(trace), model.items.guess[history.asked.item])
        terms["companions"] = model.dependence.next_term(history, expected)
        return p_correct(total(terms), model.items.guess), terms


def _mastery(terms: dict[str, float], down: float, up: float, weak_spot: float = 0) -> Mastery:
    level = sum(terms.values())
    value, low, high = (sigmoid(x) for x in (level, level - down, level + up))
    return Mastery(value, low, high, terms, weak_spot)
