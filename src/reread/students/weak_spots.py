"""The chance that a topic is a weak spot: well below that student's own usual level.

Each topic is either near the usual level or was missed. The usual level is unknown too, and is
summed out, so a few missed topics don't drag it down and hide one another.
"""

import numpy as np

from reread.students.beliefs import GRID, bell
from reread.students.model import Floats, Numbers

_RATE = 0.2
_DEPTH = 3.0
_NEAR_VARIANCE = 0.15
_MISSED_VARIANCE = 0.4
_USUAL_MEAN, _USUAL_VARIANCE = 0.4, 0.8
_BLAMED_ON_CLASS = 0.8  # of a topic that went badly for all; the rest may be its questions
_USUAL = np.arange(-2, 3.6, 0.5, dtype=np.float32)


class WeakSpots:
    """`shifts` say how far the class's level on each topic lies from its level overall."""

    def __init__(self, shifts: Floats) -> None:
        away = (
            GRID + (_BLAMED_ON_CLASS * shifts[:, None, None]).astype(np.float32) - _USUAL[:, None]
        )
        self._near = _summing_to(1 - _RATE, bell(away, np.float32(_NEAR_VARIANCE)))
        self._missed = _summing_to(_RATE, bell(away + _DEPTH, np.float32(_MISSED_VARIANCE)))

    def chances(self, likelihoods: Numbers) -> Floats:
        """From a likelihood on the grid for each topic."""
        missed = (self._missed @ likelihoods[:, :, None])[..., 0]
        either = missed + (self._near @ likelihoods[:, :, None])[..., 0]
        logs = np.log(either).sum(axis=0, dtype=float) - (_USUAL - _USUAL_MEAN) ** 2 / (
            2 * _USUAL_VARIANCE
        )
        belief = np.exp(logs - logs.max())
        return np.asarray((missed / either) @ belief / belief.sum(), float)


def _summing_to(mass: float, belief: Numbers) -> Numbers:
    scaled: Numbers = belief * (mass / belief.sum(axis=-1, keepdims=True))
    return scaled
