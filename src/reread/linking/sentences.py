"""Split a passage into the sentences that can be quoted from it."""

import re

from reread.content import Passage
from reread.formats.markup.tex import MATHS

_END = re.compile(r"""[.?!।]["”’»)]*\s+|[。？！]|\n+""")
_SHORTENED = "Dr|Dra|Mr|Mrs|Ms|Sr|Sra|Jr|St|Prof|Fig|Eq|Abb|Kap|Nr|vs|al|cf|ca|bzw|vgl|ex|dvs"
_ABBREVIATION = re.compile(rf"(?:^|[\s(.])(?:[^\W\d_]|{_SHORTENED})\.\s+$")
_LONGEST_ABBREVIATION = 8


def sentences(passage: Passage) -> list[str]:
    """Return at least one piece: each sentence, each item of a list, or each row of a table.

    A listing or a formula is one piece, and no piece ends inside a formula or at an initial.
    """
    text = passage.text
    if passage.kind in ("code", "math"):
        return [text]
    if passage.kind == "table":
        return text.split("\n")
    masked = MATHS.sub(lambda match: "$" * len(match[0]), text) if "$" in text else text
    pieces, start = [], 0
    for match in _END.finditer(masked):
        end = match.end()
        goes_on = text[end : end + 1].islower() or _ABBREVIATION.search(
            text, max(end - _LONGEST_ABBREVIATION, 0), end
        )
        if not goes_on or (passage.kind == "list" and "\n" in match[0]):
            pieces.append(text[start:end].strip())
            start = end
    return [piece for piece in [*pieces, text[start:].strip()] if piece] or [text]
