"""Find the words of a term that a stem repeats, in any form, and so gives away."""

from collections import Counter
from functools import cache
from os.path import commonprefix

from reread.drafting.relations import same_family
from reread.drafting.vocabulary import Term, Vocabulary

_ROOT, _LONGEST_ROOT = 4, 7  # letters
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
        self._are_related = cache(self._share_a_root)

    def of(self, term: Term, clues: frozenset[str]) -> set[str]:
        """Return the words of a term that share a root with one of a stem's words."""
        return {
            word
            for word in term.key.split()
            if word != "of" and any(self._are_related(word, clue) for clue in clues)
        }

    def _share_a_root(self, word: str, clue: str) -> bool:
        shorter, longer = sorted((word, clue), key=len)
        if len(shorter) >= self._shortest_part and shorter in longer:
            return True
        if word[0] != clue[0]:
            return False
        if same_family(word, clue) or (len(clue) >= 3 and word.startswith(clue)):
            return True
        root = commonprefix((word, clue))  # noqa: RUF071
        return len(root) >= _ROOT and self._beginnings[root] <= _PREFIX
