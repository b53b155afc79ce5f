"""Straighten a page that lay askew, or was photographed at an angle.

Its lines of text meet in one vanishing point and its margins in another. The homography that sends
both to infinity rectifies it (Clark and Mirmehdi, "Rectifying perspective views of text in 3D
scenes using vanishing points", 2003).
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from reread.arrays import Floats
from reread.formats.ocr.page import RecognisedPage, TextLine

_FEWEST_IN_MARGIN = 6


def rectifying(page: RecognisedPage) -> Floats:
    """Return the homography from the picture's pixels to those of the straightened page."""
    side, middle = max(page.width, page.height), np.array([page.width, page.height]) / 2
    lines = [line for line in page.lines if _length(line) > 4 * line.size]
    if not lines:
        return np.eye(3)
    ends = (np.array([_ends(line) for line in lines]) - middle) / side
    size = float(np.median([line.size for line in lines])) / side
    slope, across = _vanishing_point(ends, 0)
    margins = [*_margins(ends[:, 0], -slope, size), *_margins(ends[:, 1], -slope, size)]
    lean, down = _vanishing_point(np.reshape(margins, (-1, 2, 2))[..., ::-1], -slope)
    axes = np.array([[1, lean, 0], [slope, 1, 0], [across, down, 1]])
    axes /= [np.hypot(1, slope), np.hypot(1, lean), 1]
    centred = np.array([[side, 0, middle[0]], [0, side, middle[1]], [0, 0, 1]])
    return np.asarray(centred @ np.linalg.inv(axes) @ np.linalg.inv(centred), np.float64)


def moved(homography: Floats, points: ArrayLike) -> Floats:
    """Apply a homography to rows of x and y."""
    product = np.reshape(points, (-1, 2)) @ homography[:, :2].T + homography[:, 2]
    return np.asarray(product[:, :2] / product[:, 2:], np.float64)


def _ends(line: TextLine) -> tuple[tuple[float, float], tuple[float, float]]:
    first, last = line.words[0], line.words[-1]
    return (first.left, first.left_y), (last.right, last.right_y)


def _length(line: TextLine) -> float:
    return line.words[-1].right - line.words[0].left


def _vanishing_point(segments: Floats, expected: float) -> tuple[float, float]:
    """Fit the slope of nearly level segments at the page's middle, and how fast they converge.

    Long segments count most and stray ones little. With none, the slope is `expected`.
    """
    (x, y), (run, rise) = segments[:, 0].T, (segments[:, 1] - segments[:, 0]).T
    slopes = rise / run
    design = np.stack([np.ones_like(x), slopes * x - y], axis=1)
    weights, prior = run**2, np.diag([1e-4, 2e-4])
    fit = np.array([expected, 0.0])
    for _ in range(4):
        weighted = design.T * weights
        fit = np.linalg.solve(weighted @ design + prior, weighted @ slopes + prior @ [expected, 0])
        weights = run**2 / (1 + ((design @ fit - slopes) / 0.01) ** 2)
    return float(fit[0].clip(-0.7, 0.7)), float(fit[1].clip(-0.6, 0.6))


def _margins(points: Floats, lean: float, size: float) -> list[Sequence[Any]]:
    """Chain the ends of lines that stand one below the other, and return the straight chains."""
    chains: list[list[tuple[float, float]]] = []
    for x, y in sorted(points.tolist(), key=lambda point: point[1]):
        for chain in chains:
            drop = y - chain[-1][1]
            if 0.5 * size < drop < 6 * size and abs(x - chain[-1][0] - lean * drop) < 0.35 * size:
                chain.append((x, y))
                break
        else:
            chains.append([(x, y)])
    margins: list[Sequence[Any]] = []
    for chain in chains:
        if len(chain) >= _FEWEST_IN_MARGIN:
            xs, ys = np.transpose(chain)
            fitted = np.polyval(np.polyfit(ys, xs, 1), ys)
            if np.std(xs - fitted) < 0.07 * size:
                margins.append([(fitted[0], ys[0]), (fitted[-1], ys[-1])])
    return margins
