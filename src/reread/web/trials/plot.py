"""The scale on which a table's intervals are drawn."""

from collections.abc import Sequence
from typing import NamedTuple

from reread.experiments import Effect
from reread.experiments.analysis import EVERYONE


class Axis(NamedTuple):
    """From -`reach` to `reach` points, with no effect in the middle."""

    reach: float

    @classmethod
    def around(cls, effects: Sequence[Effect]) -> "Axis":
        """A tiny segment's interval runs off the edge, and doesn't squeeze the others."""
        ends = [max(-e.low, e.high) for e in effects if e.segment == EVERYONE]
        return cls(2 * max(ends, default=1))

    def at(self, points: float) -> str:
        return f"{min(max(50 + 50 * points / self.reach, 0), 100):.1f}%"
