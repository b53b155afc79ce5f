"""Where things stand in their source."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Place:
    """Where something stands in its source. `page` is the number printed on the page."""

    file: str = ""
    line: int = 0
    anchor: str = ""
    page: str = ""


@dataclass(frozen=True, slots=True)
class Skipped:
    """Something that a reader left out, and why.

    `why` is a `Message`, and so is `what` unless it quotes the source.
    """

    what: str
    why: str
    place: Place = Place()


@dataclass(frozen=True, slots=True)
class Doubt(Skipped):
    """A sign that a file was misread, which its user should check. Nothing was meant to be lost."""
