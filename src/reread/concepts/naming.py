"""Write a concept's name as a teacher would: in its plain form, with only its own capitals."""

from collections import Counter
from itertools import pairwise

import numpy as np

from reread.arrays import Ints
from reread.concepts.cues import Cues
from reread.concepts.normalisation import joined
from reread.concepts.stream import Zone

_PLAIN_PLACE = 8  # a heading or a sentence's subject is in the dictionary's case
_RARE = 0.25
_SAMPLE = 200


class Namer:
    """Chooses among the ways in which one book writes a phrase."""

    def __init__(self, cues: Cues) -> None:
        self._stream = stream = cues.stream
        opens = np.roll(stream.ends_sentence | cues.kinds["bar"], 1)
        self._plain = opens | np.roll(opens & cues.article, 1)
        self._telling = ~opens & (stream.zone > Zone.HEADING)
        counts = np.bincount(stream.form, self._telling).tolist()
        self._told = dict(zip(stream.forms, counts, strict=True))

    def name(self, starts: Ints, size: int) -> str:
        """The name of the phrase of `size` tokens that begins at each of `starts`."""
        votes: Counter[tuple[str, ...]] = Counter()
        spelt: dict[tuple[str, ...], list[str]] = {}
        told: Counter[tuple[str, ...]] = Counter()
        for start in starts[:_SAMPLE].tolist():
            words = self._stream.spelling(start, size)
            lower = tuple(word.lower() for word in words)
            votes[lower] += _PLAIN_PLACE if self._plain[start] else 1
            spelt.setdefault(lower, words)
            told[tuple(words)] += bool(self._telling[start])
        least = _RARE * max(votes.values())
        best = min(
            (form for form, count in votes.most_common() if count >= least),
            key=lambda form: len("".join(form)),
        )
        for seen, count in told.most_common():
            if count and tuple(word.lower() for word in seen) == best:
                return joined(seen)
        return joined([self._cased(word) for word in spelt[best]])

    def _cased(self, word: str) -> str:
        """Without a capital that only a heading or a sentence's start gave it."""
        lower = word.lower()
        if self._stream.language == "de" and lower not in self._told:
            return word
        own = self._told[word] > self._told.get(lower, 0) or any(
            before.isalnum() and letter.isupper() for before, letter in pairwise(word)
        )
        return word if own else lower
