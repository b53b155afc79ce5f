"""Natural sort order, in which numbers inside a text compare by their value."""

import re

_NUMBER = re.compile(r"(\d{1,18})")


def natural_key(text: str) -> list[str | int]:
    """Return a sort key that puts "chapter 2" before "chapter 10"."""
    pieces = _NUMBER.split(text)
    return [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)]
