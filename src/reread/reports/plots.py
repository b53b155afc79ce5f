"""Plots as SVG inside a page, drawn in the page's own ink so that they suit dark mode too."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

import matplotlib
from markupsafe import Markup
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

_INK = "#010101"  # stands in for the page's text colour
_COLOURS = ["#2f7fb0", "#d1651f", "#2a9470", "#b465a0", "#a58a12", "#808080"]


@contextmanager
def style() -> Iterator[None]:
    """Draw and call `svg` inside this. Lines differ by marker as well as by colour."""
    with matplotlib.rc_context():
        matplotlib.rcParams.update(
            {
                "axes.edgecolor": _INK,
                "axes.labelcolor": _INK,
                "text.color": _INK,
                "xtick.color": _INK,
                "ytick.color": _INK,
                "axes.prop_cycle": cycler(color=_COLOURS, marker=list("os^Dv*")),
                "axes.spines.top": False,
                "axes.spines.right": False,
                "figure.constrained_layout.use": True,
                "font.size": 9,
                "legend.frameon": False,
                "lines.markersize": 4,
                "svg.fonttype": "none",
                "svg.hashsalt": "reread",
                "text.parse_math": False,
            }
        )
        yield


def svg(figure: Figure, description: str) -> Markup:
    text = io.StringIO()
    figure.savefig(text, format="svg", transparent=True, metadata={"Date": None, "Creator": None})
    drawing = text.getvalue().partition("<svg")[2].replace(_INK, "currentColor")
    opening = Markup('<svg role="img" aria-label="{}" style="max-width:100%;height:auto"')
    return opening.format(description) + Markup(drawing)
