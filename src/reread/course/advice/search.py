"""Search a course's books."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from reread.content import Passage, Section
from reread.formats.markup.tex import MATHS
from reread.linking.search import BookSearch, Found
from reread.linking.sentences import sentences
from reread.store import Snapshot
from reread.text.words import UNSPACED, Analyser

_SHORTEST, _LONGEST = 160, 420  # characters of a snippet
_WORDS = re.compile(rf"([{UNSPACED}]|[^\W{UNSPACED}]+)")


class Piece(NamedTuple):
    """A word of a snippet, what stands between two words, or a whole formula."""

    text: str
    is_match: bool = False
    is_formula: bool = False


class Hit(NamedTuple):
    """`snippet` is the passage from its most telling sentence on.

    It is empty for a table or a listing, which is shown whole.
    """

    section: Section
    passage: Passage
    snippet: list[Piece]


def search(snapshot: Snapshot, query: str) -> list[Hit]:
    """Return the passage that best explains the words, in each of the best sections."""
    if not query.strip() or not snapshot.sections:
        return []
    index = snapshot.derived(_index)
    return [
        Hit(found.section, found.choice.passage, _snippet(found, index.analyser))
        for found in index.search(query)
    ]


def _index(snapshot: Snapshot) -> BookSearch:
    return BookSearch(snapshot.book, snapshot.language or None)


def _snippet(found: Found, analyser: Analyser) -> list[Piece]:
    passage = found.choice.passage
    if passage.kind in ("table", "code"):
        return []

    def matched(text: str) -> int:
        return len(found.stems.intersection(analyser.stems(analyser.words(text))))

    own = sentences(passage)
    start = own.index(max(own, key=matched))
    snippet, length = [Piece("… ")] if start else [], 0
    for number, sentence in enumerate(own[start:]):
        for piece in _pieces(" " * bool(number) + sentence):
            if length >= _LONGEST:
                return [*snippet, Piece(" …")]
            snippet.append(
                piece._replace(is_match=not piece.is_formula and matched(piece.text) > 0)
            )
            length += len(piece.text)
        if length >= _SHORTEST:
            break
    return snippet


def _pieces(text: str) -> Iterator[Piece]:
    end = 0
    for formula in MATHS.finditer(text):
        yield from map(Piece, filter(None, _WORDS.split(text[end : formula.start()])))
        yield Piece(formula[0], is_formula=True)
        end = formula.end()
    yield from map(Piece, filter(None, _WORDS.split(text[end:])))
