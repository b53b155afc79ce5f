"""Split a passage into the sentences that can be quoted from it."""

import re

from reread.content import Passage
from reread.formats.markup.tex import MATHS

_END = re.compile(r"""[.?!।]["”’»)]*\s+|[。？！]|\n+""")
_SHORTENED = (
    "Dr|Dra|Mr|Mrs|Ms|Sr|Sra|Jr|St|Prof|Fig|Eq|Abb|Kap|Nr|vs|al|cf|ca|ex|dvs"
    "|bzw|vgl|sog|bspw|evtl|ggf|inkl"
)
_ABBREVIATION = re.compile(rf"(?:^|[\s(.])(?:[^\W\d_]|{_SHORTENED})\.\s+$")
_GERMAN_ORDINAL = re.compile(r"\b(?:[AaIi]m|[Zz]u[mr]|[Vv]om|[Dd]e[mrs]|[Dd]as|[Dd]ie) \d\d?\.\s+$")
_GERMAN_START = re.compile(r"(?:Der|Die|Das|Dies\w*|Dort|Dabei|Da|Ein\w{0,2}|Es|Er|Man|Im|Bei) ")
"""These have a capital only at the start of a sentence, where German nouns always have one."""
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
        if not _goes_on(text, end) or (passage.kind == "list" and "\n" in match[0]):
            pieces.append(text[start:end].strip())
            start = end
    return [piece for piece in [*pieces, text[start:].strip()] if piece] or [text]


def _goes_on(text: str, end: int) -> bool:
    """Say whether the full stop before this place belongs to an abbreviation or an ordinal."""
    if text[end : end + 1].islower():
        return True
    before = max(end - _LONGEST_ABBREVIATION, 0)
    is_short = _ABBREVIATION.search(text, before, end) or _GERMAN_ORDINAL.search(text, before, end)
    return bool(is_short) and not _GERMAN_START.match(text, end)
