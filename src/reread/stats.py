"""Metrics and their uncertainty."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

_Z = 1.959964


@dataclass(frozen=True, slots=True)
class Estimate:
    """A figure with its 95% interval."""

    value: float
    low: float
    high: float


def share(hits: ArrayLike) -> Estimate:
    """The share of true values, with Wilson's interval."""
    count, value = np.size(hits), float(np.mean(np.asarray(hits)))
    centre = value + _Z**2 / (2 * count)
    spread = _Z * (value * (1 - value) / count + _Z**2 / (4 * count**2)) ** 0.5
    scale = 1 + _Z**2 / count
    return Estimate(value, max((centre - spread) / scale, 0), min((centre + spread) / scale, 1))


def mean_of_unit(values: ArrayLike) -> Estimate:
    """The mean of values between 0 and 1, with a normal interval.

    As in Agresti and Coull's interval, two zeros and two ones are added for it, so that a few
    equal values don't pass for certainty.
    """
    value = float(np.mean(np.asarray(values)))
    padded = np.append(values, [0, 0, 1, 1])
    centre, spread = float(padded.mean()), _Z * float(padded.std()) / len(padded) ** 0.5
    low, high = max(centre - spread, 0), min(centre + spread, 1)
    return Estimate(value, min(low, value), max(high, value))


def calibration_error(probabilities: ArrayLike, outcomes: ArrayLike, bins: int = 10) -> float:
    """The mean gap between stated probability and outcome, over bins of equal count."""
    stated, happened = np.asarray(probabilities, float), np.asarray(outcomes, float)
    gaps = (stated - happened)[np.argsort(stated, kind="stable")]
    return sum(abs(float(part.sum())) for part in np.array_split(gaps, bins)) / len(gaps)
