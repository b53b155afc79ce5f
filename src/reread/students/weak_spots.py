"""The chance that a topic is a weak spot: well below that student's own usual level.

Each topic is either near the usual level or was missed. The usual level is unknown too, and is
summed out, so a few missed topics don't drag it down and hide one another.
"""

import numpy as np

from reread.students.irt import GRID, normal_density
from reread.students.model import Floats, Numbers

_RATE = 0.2
_DEPTH = 3.0
_UNLEARNT, _SHARE_UNLEARNT = -1.5, 0.3  # log-odds that even the strongest student may fall to
_NEAR_VARIANCE = 0.15
_MISSED_VARIANCE = 0.4
_USUAL_MEAN, _USUAL_VARIANCE = 0.4, 0.8
_BLAMED_ON_CLASS = 0.8  # of a topic that went badly for all; the rest may be its questions
_USUAL = np.arange(-2, 3.6, 0.5, dtype=np.float32)


class WeakSpots:
    """From the class's log-odds on each topic, and on all of them."""

    def __init__(self, levels: Floats, overall: float) -> None:
        own = levels[:, None, None].astype(np.float32)
        away = GRID + _BLAMED_ON_CLASS * (own - overall) - _USUAL[:, None]
        lower = np.maximum(away + _DEPTH, GRID - np.maximum(_UNLEARNT - own, GRID[0]))
        self._near = _summing_to(1 - _RATE, normal_density(away, np.float32(_NEAR_VARIANCE)))
        self._missed = _summing_to(
            _RATE * (1 - _SHARE_UNLEARNT),
            normal_density(away + _DEPTH, np.float32(_MISSED_VARIANCE)),
        ) + _summing_to(
            _RATE * _SHARE_UNLEARNT, normal_density(lower, np.float32(_MISSED_VARIANCE))
        )

    def judge(self, likelihoods: Numbers) -> tuple[Floats, Numbers]:
        """For each topic: the chance, and the belief on the grid if it is a weak spot."""
        missed = (self._missed @ likelihoods[:, :, None])[..., 0]
        either = missed + (self._near @ likelihoods[:, :, None])[..., 0]
        logs = np.log(either).sum(axis=0, dtype=float) - (_USUAL - _USUAL_MEAN) ** 2 / (
            2 * _USUAL_VARIANCE
        )
        usual = _summing_to(1, np.exp(logs - logs.max())) / either
        if_missed = (usual[:, None, :] @ self._missed)[:, 0] * likelihoods
        return (usual * missed).sum(axis=1), if_missed


def leaning(belief: Numbers, chances: Floats, if_missed: Numbers) -> Numbers:
    """Each belief moved towards a weak spot's, as far as the answers make one likelier."""
    share = np.maximum((chances[:, None] - _RATE) / (1 - _RATE), 0)
    moved: Numbers = (1 - share) * _summing_to(1, belief) + share * _summing_to(1, if_missed)
    return moved


def _summing_to(mass: float, belief: Numbers) -> Numbers:
    scaled: Numbers = belief * (mass / belief.sum(axis=-1, keepdims=True))
    return scaled
