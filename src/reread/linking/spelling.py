"""Mend a search's words: complete the start of a word, and correct a typing error."""

import re
from collections.abc import Mapping

from reread.text.words import Analyser

_WORD = re.compile(r"[^\W\d_]+")
_SHORTEST_PREFIX = 3
_ONE_ERROR, _TWO_ERRORS = 4, 8  # the lengths from which a word may have that many


class Speller:
    """Replaces each word that a book lacks in every form with the book's likeliest."""

    def __init__(self, counts: Mapping[str, int], analyser: Analyser) -> None:
        self._analyser = analyser
        self._words = sorted(filter(str.isalpha, counts), key=lambda word: (-counts[word], word))
        self._stems = set(analyser.stems(self._words))

    def mended(self, query: str) -> str:
        """Return the query with each such word replaced."""
        return _WORD.sub(lambda match: self._mended(match[0]), query)

    def _mended(self, written: str) -> str:
        words = self._analyser.words(written)
        if len(words) != 1 or self._analyser.stems(words)[0] in self._stems:
            return written
        return self._nearest(words[0])

    def _nearest(self, word: str) -> str:
        """Return the commonest word that starts so, or else that needs the fewest edits."""
        from rapidfuzz.distance import OSA
        from rapidfuzz.process import extractOne

        if len(word) < _SHORTEST_PREFIX or word in self._analyser.function_words:
            return word
        if longer := next((known for known in self._words if known.startswith(word)), None):
            return longer
        errors = (len(word) >= _ONE_ERROR) + (len(word) >= _TWO_ERRORS)
        found = extractOne(word, self._words, scorer=OSA.distance, score_cutoff=errors)
        return found[0] if found else word
