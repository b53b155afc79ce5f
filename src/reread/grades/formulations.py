"""The published ways to pose grade prediction as classification, for `grade train`.

Each turns a lesson's grades into yes-or-no classes, and the classes' log-odds back into ages.
"""

from collections.abc import Sequence

import numpy as np

from reread.grades.regions import Region
from reread.stats import sigmoid
from reread.text.encoders import Vectors

REGRESSION = "default"
METHODS = (REGRESSION, "categorical", "ordinal", "multi-label", "stages", "region-input")


def classes_of(
    method: str, taught: Sequence[int], grades: Sequence[int], region: Region
) -> list[bool] | None:
    """A lesson's class for each of `grades`, or None if the formulation can't hold the lesson."""
    if method in ("multi-label", "region-input"):
        return [grade in taught for grade in grades]
    if method == "stages":
        stages = set(map(region.stage, taught))
        return [region.stage(grade) in stages for grade in grades] if len(stages) == 1 else None
    if len(taught) > 1:
        return None
    if method == "ordinal":
        return [taught[0] > grade for grade in grades[:-1]]
    return [grade == taught[0] for grade in grades]


def decide(method: str, logits: Vectors, ages: Sequence[int], region: Region) -> list[int]:
    """Choose at least one of `ages`."""
    if method == "ordinal":  # Frank and Hall: the chance of passing the one below, but not this one
        above = np.concatenate([[1], sigmoid(logits), [0]])
        return [ages[int((-np.diff(above)).argmax())]]
    best = ages[int(logits.argmax())]
    if method == "categorical":
        return [best]
    if method == "stages":
        stage = region.stage(best - region.start)
        return [age for age in ages if region.stage(age - region.start) == stage]
    return [age for age, logit in zip(ages, logits, strict=True) if logit >= 0 or age == best]
