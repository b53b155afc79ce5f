"""Search a course's books."""

import re
from typing import NamedTuple

from reread.content import Exercise, Passage, Section
from reread.formats.markup.tex import MATHS
from reread.linking import Linker
from reread.store import Snapshot
from reread.text.words import UNSPACED, Analyser

_MOST = 20
_BEFORE, _LENGTH = 16, 90  # pieces of a snippet: words, and what stands between them
_WORDS = re.compile(rf"([{UNSPACED}]|[^\W{UNSPACED}]+)")


class Hit(NamedTuple):
    """`snippet` is the text around the first match, in pieces that say if they match."""

    section: Section
    passage: Passage
    snippet: list[tuple[str, bool]]


def search(snapshot: Snapshot, query: str) -> list[Hit]:
    """The best paragraph of each of the best sections that use any of the words."""
    analyser = Analyser(snapshot.language)
    words = analyser.words(query)
    stems = set(analyser.stems([w for w in words if w not in analyser.function_words] or words))
    if not stems or not snapshot.sections:
        return []
    hits = []
    for link in snapshot.derived(_index).link([Exercise("", query)], top=_MOST):
        section = snapshot.sections[link.section]
        passage = next(p for p in section.passages if p.id == link.passage_id)
        pieces = _WORDS.split(MATHS.sub("…", passage.text))
        matching = [not stems.isdisjoint(analyser.stems(analyser.words(p))) for p in pieces]
        titles = analyser.stems(analyser.words(" ".join([section.title, *passage.headings])))
        if any(matching) or stems.intersection(titles):
            start = max(0, matching.index(True) - _BEFORE if any(matching) else 0)
            snippet = list(zip(pieces, matching, strict=True))[start : start + _LENGTH]
            before, after = bool(start), start + _LENGTH < len(pieces)
            snippet = [("… " * before, False), *snippet, (" …" * after, False)]
            hits.append(Hit(section, passage, snippet))
    return hits


def _index(snapshot: Snapshot) -> Linker:
    return Linker(snapshot.book, method="lexical", language=snapshot.language or None)
