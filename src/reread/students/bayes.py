"""The default student model: additive, Bayesian and explainable."""

from collections.abc import Sequence
from functools import cached_property
from math import tanh

import numpy as np

from reread.content import Answer, Reading
from reread.students import tracing
from reread.students.curriculum import Curriculum
from reread.students.history import History
from reread.students.model import Floats, Ints, Mastery, Parameters, Prediction
from reread.students.skills import Skills, restored, stored
from reread.students.tracing import C, Items, Known, Trace, Weights, posterior

USUAL_EASE = 0.7
Z_90 = 1.645


class BayesModel:
    """`ease` is the log-odds of an average question, and `offsets` how the class's level on each
    skill differs from that on the one above. `unsure` is the variance of each class level."""

    def __init__(
        self,
        skills: Skills,
        weights: Weights,
        items: Items,
        ease: float,
        offsets: Floats,
    ) -> None:
        self.skills, self.weights, self.items = skills, weights, items
        self.ease, self.offsets = ease, offsets

    @classmethod
    def load(cls, parameters: Parameters, curriculum: Curriculum) -> "BayesModel":
        saved = parameters.get("exercises", {})
        skills = Skills(curriculum, saved)
        ease = parameters.get("ease", USUAL_EASE)
        (offsets,) = restored(skills.keys(), parameters.get("skills", {}), 0)
        own, sharpness = restored(skills.items, saved, np.nan, 1)
        asked = skills.ask_all()
        own = np.where(np.isnan(own), ease + asked.total(offsets[asked.skill]), own)
        items = Items(own, sharpness, guesses(skills))
        return cls(skills, Weights(**parameters.get("weights", {})), items, ease, offsets)

    @property
    def curriculum(self) -> Curriculum:
        return self.skills.curriculum

    def parameters(self) -> Parameters:
        return {
            "method": "default",
            "weights": self.weights._asdict(),
            "ease": self.ease,
            "skills": stored(self.skills.keys(), self.offsets),
            "exercises": stored(self.skills.items, self.items.ease, self.items.sharpness),
        }

    def state(self, answers: Sequence[Answer], readings: Sequence[Reading] = ()) -> "BayesState":
        return BayesState(self, Trace(History(self.skills, answers, readings)))

    def forecast(self, answers: Sequence[Answer], readings: Sequence[Reading] = ()) -> Floats:
        trace = Trace(History(self.skills, answers, readings))
        asked, known = trace.history.asked, trace.before(self.items, self.weights)
        terms = tracing.prediction_terms(
            self.skills, asked, known, trace.habits(), self.items, self.weights
        )
        return tracing.chance(sum(terms.values()), self.items.guess[asked.item])


def guesses(skills: Skills) -> Floats:
    """Those who don't know do a little worse than chance, since wrong choices are made to tempt."""
    return np.clip(C["gs"] * skills.guess, C["g0"], 0.9)


class BayesState:
    def __init__(self, model: BayesModel, trace: Trace) -> None:
        self._model, self._trace = model, trace
        self._after = trace.after(model.items, model.weights)

    def topic(self, topic: str) -> Mastery:
        return self._mastery(self._model.skills.topics.get(topic, -1), "topic")

    def concept(self, concept: str) -> Mastery:
        return self._mastery(self._model.skills.concepts.get(concept, -1), "concept")

    def predict(self, exercise: str) -> Prediction:
        item = self._model.skills.items.get(exercise, -1)
        probability, terms = self._predictions
        return Prediction(float(probability[item]), {k: float(v[item]) for k, v in terms.items()})

    def _mastery(self, skill: int, own: str) -> Mastery:
        usual, overall, step, level, spread = (column[skill] for column in self._levels)
        above = "chapter" if own == "topic" else "topic"
        terms = {"class": usual, "overall": overall, above: level - overall - step, own: step}
        value, low, high = (
            0.5 + 0.5 * tanh((usual + level + z * spread) / 2) for z in (0, -Z_90, Z_90)
        )
        return Mastery(value, low, high, terms)

    @cached_property
    def _levels(self) -> list[list[float]]:
        """For each skill: the class's level, the student's overall term, the skill's own term,
        the sum of the student's terms, and its standard deviation."""
        model, skills = self._model, self._model.skills
        spread = np.exp(model.weights.overall)
        overall, stays = posterior(self._latest(self._after.overall, skills.count), 0.0, spread)
        sums = self._by_skill(self._after.skills)
        variances = tracing.skill_variances(skills, model.weights)
        usual, step = np.full(skills.count, model.ease), np.zeros(skills.count)
        level, doubt = overall.copy(), spread * stays
        # The last place is the unknown skill. Until its turn it stands for the student overall.
        for depth in [*range(skills.depth.max() + 1), -1]:
            own = np.flatnonzero(skills.depth == depth)
            above = skills.above[own]
            step[own], stays = posterior(sums[own], level[above], variances[own])
            usual[own] = usual[above] + model.offsets[own]
            level[own] = level[above] + step[own]
            doubt[own] = variances[own] * stays + doubt[above] * stays**2
        return [column.tolist() for column in (usual, overall, step, level, np.sqrt(doubt))]

    @cached_property
    def _predictions(self) -> tuple[Floats, dict[str, Floats]]:
        model, trace, after = self._model, self._trace, self._after
        asked = model.skills.ask_all()
        size = len(asked.item)
        known = Known(
            self._latest(after.overall, size),
            self._latest(after.lately, size),
            self._latest(after.just_now, size),
            self._by_item(after.question),
            self._by_skill(after.skills)[asked.skill],
        )
        habits = tracing.habits_from(
            asked,
            self._by_skill(trace.practice)[asked.skill],
            self._latest(trace.answers, size),
            self._by_item(trace.tries),
            trace.history.readings_in_all()[asked.skill],
            np.full(size, trace.history.readings_since()),
        )
        terms = tracing.prediction_terms(
            model.skills, asked, known, habits, model.items, model.weights
        )
        return tracing.chance(sum(terms.values()), model.items.guess), terms

    @staticmethod
    def _latest(sums: Floats, size: int) -> Floats:
        return np.full(size, sums[-1:].sum())

    def _by_skill(self, sums: Floats) -> Floats:
        return self._trace.history.final_by_skill(sums)

    def _by_item(self, sums: Floats) -> Floats:
        history = self._trace.history
        final = np.zeros(len(history.skills.items) + 1, sums.dtype)
        last: Ints = history.by_exercise.last
        final[history.asked.item[last]] = sums[last]
        final[-1] = 0
        return final
