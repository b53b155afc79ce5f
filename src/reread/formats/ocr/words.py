"""Cut a line that has been read into words, and measure its type from the ink."""

from itertools import pairwise

import numpy as np

from reread.formats.ocr.models import Character
from reread.formats.ocr.page import TextLine, Word
from reread.formats.ocr.strips import ASCENT, Strip

_SMALL = 0.47
"""The height of small letters, as a share of the type's size."""

_SPACE = 0.24
"""The narrowest gap, in sizes, that may be a space which the network has missed."""

Gap = tuple[float, float]


def line_of(strip: Strip, read: list[Character]) -> TextLine:
    size = _type_size(strip, "".join(character.text for character in read))
    words = []
    for text, left, right in _spans(strip, read, size):
        stroke = _stroke(strip, left, right, size) * strip.scale
        measures = (*strip.on_page(left), *strip.on_page(right), stroke)
        words.append(Word(text, *(round(float(measure), 2) for measure in measures)))
    confidence = float(np.mean([character.confidence for character in read]))
    return TextLine(words, round(size * strip.scale, 2), round(confidence, 3))


def _type_size(strip: Strip, text: str) -> float:
    """Measure the tall letters, of which the text says how many there are, or else the small."""
    _, tops, _, bottoms = strip.letters.T
    heights = np.minimum(bottoms, strip.baseline + 1) - tops
    heights = np.sort(heights[bottoms > strip.baseline - 5])[::-1]
    tall = sum(sign.isupper() or sign.isdigit() or sign in "bdfhklß" for sign in text)
    has_small = any(sign.islower() for sign in text)
    if not len(heights):
        return 1.0
    if not tall and has_small:
        return max(float(np.median(heights)) / _SMALL, 1.0)
    tallest = heights[: tall or len(heights)]
    usual = np.percentile(tallest, 60)
    near = tallest[np.abs(tallest - usual) <= 0.1 * usual]
    return max(float(near.mean() if len(near) else usual) / ASCENT, 1.0)


def _spans(strip: Strip, read: list[Character], size: float) -> list[tuple[str, float, float]]:
    """Return each word with the ends of its ink. A gap as wide as the spaces is one too."""
    width = strip.picture.shape[1]
    gaps = _gaps(strip)
    shown = [at for at, character in enumerate(read) if not character.text.isspace()]
    pairs = [(read[a], read[b], b > a + 1) for a, b in pairwise(shown)]
    between = [
        _widest(gaps, before.x * width, after.x * width, 0.3 * size * is_space)
        for before, after, is_space in pairs
    ]
    spaces = [gap for gap, pair in zip(between, pairs, strict=True) if pair[2]]
    usual = float(np.median([end - start for start, end in spaces] or [0.35 * size]))
    least = max(_SPACE * size, 0.8 * usual)
    spans = []
    text, left = read[shown[0]].text, float(strip.letters[:, 0].min())
    for (before, after, is_space), (start, end) in zip(pairs, between, strict=True):
        in_word = (before.text + after.text).isalpha()
        is_wide = end - start > (least if in_word else max(least, 0.8 * size))
        # A character's place is only roughly known, so a space's own gap may seem to lie in a word.
        if is_space or (is_wide and (start, end) not in spaces):
            spans.append((text, left, max(start, left + 1)))
            text, left = "", end
        text += after.text
    return [*spans, (text, left, max(float(strip.letters[:, 2].max()), left + 1))]


def _gaps(strip: Strip) -> list[Gap]:
    letters = strip.letters[np.argsort(strip.letters[:, 0])]
    starts, ends = np.maximum.accumulate(letters[:-1, 2]), letters[1:, 0]
    return [gap for gap in zip(starts.tolist(), ends.tolist(), strict=True) if gap[1] > gap[0]]


def _widest(gaps: list[Gap], left: float, right: float, slack: float) -> Gap:
    inside = [gap for gap in gaps if left - slack < (gap[0] + gap[1]) / 2 <= right + slack]
    middle = (left + right) / 2
    return max(inside, key=lambda gap: gap[1] - gap[0], default=(middle, middle))


def _stroke(strip: Strip, left: float, right: float, size: float) -> float:
    """The mean width of upright strokes: the ink, over the number of times that a row enters it."""
    top = max(round(strip.baseline - 0.36 * size), 0)
    bottom = round(strip.baseline - 0.1 * size)
    ink = 1 - strip.picture[top:bottom, max(round(left) - 3, 0) : round(right) + 3] / 255
    entered = np.count_nonzero(np.diff(ink > 0.45, axis=1, prepend=False)) / 2
    return float(ink[ink > 0.15].sum() / max(entered, 1))
