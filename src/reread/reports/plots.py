"""Plots as SVG inside a page, drawn in the page's own ink so that they suit dark mode too."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from markupsafe import Markup

from reread.reports.pages import render

Point = tuple[float, float]

_WIDTH, _HEIGHT = 420, 240
_COLOURS = ["#2f7fb0", "#d1651f", "#2a9470", "#b465a0", "#a58a12", "#808080"]
_MARKERS = "●■▲◆▼★✚"
_LARGEST_DOT = 10


class Axis(NamedTuple):
    """A linear scale from `low` to `high`, with a label at each tick."""

    title: str
    low: float
    high: float
    ticks: Mapping[float, str]

    @classmethod
    def around(cls, title: str, values: Sequence[float]) -> "Axis":
        """Cover the values with about five round ticks."""
        spread = max(values) - min(values) or 0.1
        unit = 10 ** math.floor(math.log10(spread / 5))
        step = next(unit * times for times in (1, 2, 5, 10) if spread / (unit * times) <= 6)
        first = math.floor(min(values) / step + 1e-9)
        last = max(math.ceil(max(values) / step - 1e-9), first + 1)
        ticks = {number * step: f"{number * step:g}" for number in range(first, last + 1)}
        return cls(title, first * step, last * step, ticks)

    @classmethod
    def naming(cls, title: str, names: Sequence[str]) -> "Axis":
        """Give each name a place of its own, counted from 0."""
        return cls(title, -0.6, len(names) - 0.4, dict(enumerate(names)))

    def at(self, value: float, length: int) -> float:
        """Give the distance of a value from the low end, on an axis of this length."""
        return round(length * (value - self.low) / (self.high - self.low), 1)


def line_plot(lines: Mapping[str, Sequence[Point]], across: str, up: str, about: str) -> Markup:
    """Draw named lines, which differ by marker as well as by colour."""
    xs, ys = zip(*(point for points in lines.values() for point in points), strict=True)
    styled = [
        (name, _COLOURS[number % len(_COLOURS)], _MARKERS[number % len(_MARKERS)], points)
        for number, (name, points) in enumerate(lines.items())
    ]
    return _draw(Axis.around(across, xs), Axis.around(up, ys), about, lines=styled)


def dot_plot(shares: Mapping[tuple[str, str], float], across: str, about: str) -> Markup:
    """Draw a grid of dots by column and row, each with an area in proportion to its share."""
    columns = list(dict.fromkeys(column for column, _ in shares))
    rows = list(dict.fromkeys(row for _, row in shares))[::-1]
    largest = max(shares.values()) or 1
    dots = [
        (columns.index(column), rows.index(row), _LARGEST_DOT * math.sqrt(share / largest))
        for (column, row), share in shares.items()
    ]
    labels = [row[:30] for row in rows]
    return _draw(Axis.naming(across, columns), Axis.naming("", labels), about, dots=dots)


def _draw(x: Axis, y: Axis, about: str, **marks: object) -> Markup:
    left = 28 + 7 * max(map(len, y.ticks.values()))
    size = {"width": _WIDTH, "height": _HEIGHT, "left": left}
    return Markup(render("plot.html", x=x, y=y, about=about, ink=_COLOURS[0], **size, **marks))
