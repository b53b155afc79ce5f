"""Find the words of a term that a stem repeats, in any form, and so gives away."""

from collections import Counter, defaultdict
from functools import cache
from itertools import combinations
from os.path import commonprefix

from reread.drafting.relations import same_family
from reread.drafting.vocabulary import Term, Vocabulary

_ROOT, _LONGEST_ROOT = 4, 7  # letters
_SURE_ROOT = 6  # letters, as in "employer" and "employment"
_PREFIX = 14  # more of a book's words than this begin with a mere prefix, such as "inter"


class Echoes:
    """Tells which of a book's words share a root."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._shortest_part = 5 if vocabulary.language == "en" else 4
        words = {word for sentence in vocabulary.sentences for word in sentence.words}
        self._beginnings = Counter(
            word[:length]
            for word in words
            for length in range(_ROOT, min(len(word), _LONGEST_ROOT) + 1)
        )
        self._words = words
        self._holding: defaultdict[str, list[str]] = defaultdict(list)
        for word in words:
            for start in range(max(len(word) - 2, 1)):
                self._holding[word[start : start + 3]].append(word)
        self._relatives = cache(self._find_relatives)

    def of(self, term: Term, clues: frozenset[str]) -> set[str]:
        """Return the words of a term that share a root with one of a stem's words."""
        return {word for word in term.words if not self._relatives(word).isdisjoint(clues)}

    def _find_relatives(self, word: str) -> frozenset[str]:
        """Find the book's words that begin as a word does, hold it or are part of it."""
        parts = (word[start:end] for start, end in combinations(range(len(word) + 1), 2))
        start = word[:3]
        holding = (
            other for other in self._holding[start] if other.startswith(start) or word in other
        )
        near = {*holding, *(p for p in parts if p in self._words)}
        return frozenset(other for other in near if self._share_a_root(word, other))

    def _share_a_root(self, word: str, clue: str) -> bool:
        shorter, longer = sorted((word, clue), key=len)
        if len(shorter) >= self._shortest_part and shorter in longer:
            return True
        if word[0] != clue[0]:
            return False
        if same_family(word, clue) or (len(clue) >= 3 and word.startswith(clue)):
            return True
        root = commonprefix((word, clue))  # noqa: RUF071
        if len(root) >= _SURE_ROOT and self._beginnings[root] <= 2 * _PREFIX:
            return True
        return len(root) >= _ROOT and self._beginnings[root] <= _PREFIX
