"""The published ways to pose grade prediction, over any of three classifiers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.svm import SVC

from reread.evaluation.grades.validation import Grades
from reread.text.encoders import Vectors

TREES = "boosted trees"

Learner = Callable[[], Any]

LEARNERS: dict[str, list[Learner]] = {
    TREES: [
        lambda: _boosted(depth=2),
        lambda: _boosted(depth=5),
    ],
    "random forest": [lambda: RandomForestClassifier(random_state=0)],
    "SVM": [lambda: SVC(C=1), lambda: SVC(C=10)],
}
"""The settings of each, among which validation lessons choose."""


@dataclass(frozen=True, slots=True)
class Fitted:
    """`guess` gives each row at least one grade."""

    guess: Callable[[Vectors], Grades]
    classifiers: list[Any]


class Formulation(Protocol):
    def __call__(self, learner: Learner, rows: Vectors, grades: Grades) -> Fitted: ...


def categorical(learner: Learner, rows: Vectors, grades: Grades) -> Fitted:
    """Each grade is a class, in no order."""
    model = _fit(learner, rows, [each[0] for each in grades])
    return Fitted(lambda new: [(int(grade),) for grade in model.predict(new)], [model])


def ordinal(learner: Learner, rows: Vectors, grades: Grades) -> Fitted:
    """Frank and Hall: a grade's chance is that of passing the one below, but not this one."""
    known = sorted({each[0] for each in grades})
    models = [_fit(learner, rows, [each[0] > grade for each in grades]) for grade in known[:-1]]

    def guess(new: Vectors) -> Grades:
        above = [np.ones(len(new)), *(_chance(m, new) for m in models), np.zeros(len(new))]
        return [(known[i],) for i in (-np.diff(above, axis=0)).argmax(axis=0)]

    return Fitted(guess, models)


def multi_label(learner: Learner, rows: Vectors, grades: Grades) -> Fitted:
    """A classifier for each grade. Where none says yes, the likeliest stands."""
    known = np.array(sorted({grade for each in grades for grade in each}))
    models = [_fit(learner, rows, [grade in each for each in grades]) for grade in known]

    def guess(new: Vectors) -> Grades:
        chances = np.column_stack([_chance(model, new) for model in models])
        return [tuple(known[row >= min(0.5, row.max())].tolist()) for row in chances]

    return Fitted(guess, models)


FORMULATIONS: dict[str, Formulation] = {
    "categorical": categorical,
    "ordinal": ordinal,
    "multi-label": multi_label,
    "stages": categorical,
    "region-input": multi_label,
}


def _boosted(depth: int) -> Any:
    return GradientBoostingClassifier(
        n_estimators=60, learning_rate=0.15, max_depth=depth, max_features=0.05, random_state=0
    )


def _fit(learner: Learner, rows: Vectors, labels: Sequence[object]) -> Any:
    return (learner() if len(set(labels)) > 1 else DummyClassifier()).fit(rows, labels)


def _chance(model: Any, rows: Vectors) -> Vectors:
    found: Vectors = model.predict_proba(rows) @ model.classes_.astype(float)
    return found
