"""What is recognised on a page. Lengths are in the pixels of its upright picture."""

from typing import NamedTuple


class Word(NamedTuple):
    """A word, with both ends of its baseline. `stroke` is the mean width of its letters' lines."""

    text: str
    left: float
    left_y: float
    right: float
    right_y: float
    stroke: float


class TextLine(NamedTuple):
    """`size` is that of its type, and `confidence` is the mean of its characters'."""

    words: list[Word]
    size: float
    confidence: float


class Shape(NamedTuple):
    """Ink that is no text. It is `solid` if it fills its box as a picture does, unlike a frame."""

    left: float
    top: float
    right: float
    bottom: float
    solid: bool


class RecognisedPage(NamedTuple):
    """`turns` are the quarter turns, anticlockwise, that set the picture upright."""

    width: int
    height: int
    turns: int
    lines: list[TextLine]
    shapes: list[Shape]
