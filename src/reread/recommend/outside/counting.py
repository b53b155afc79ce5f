"""Count words and names in many texts at once."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy import sparse

from reread.concepts import TermNormaliser
from reread.concepts.normalisation import without_asides
from reread.linking.postings import Floats, Ints
from reread.linking.vocabulary import Vocabulary
from reread.text.tfidf import bm25_idf, tfidf

_LONGEST_NAME = 6  # words
_HASH = 1_000_003


class Corpus:
    """Texts read once. Each matrix has a row for each text."""

    def __init__(self, texts: Sequence[str], vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._normaliser = TermNormaliser(vocabulary.analyser.language)
        self._words = vocabulary.read(texts, learn=True)

    def stems(self) -> sparse.csr_array:
        """A column for each stem that the vocabulary knows by now. Numbers don't count."""
        words = self._words
        is_word = np.array([spelling[0].isalpha() for spelling in words.spellings])
        kept = words.is_content & is_word[words.spelling]
        return _counts(words.text[kept], words.stem[kept], (words.size, len(self._vocabulary)))

    @cached_property
    def spellings(self) -> dict[int, str]:
        """One way to write each stem."""
        stems, first = np.unique(self._words.stem, return_index=True)
        found = (self._words.spellings[n] for n in self._words.spelling[first])
        return dict(zip(stems.tolist(), found, strict=True))

    @cached_property
    def _numbered(self) -> tuple[dict[str, int], Ints]:
        """A number for each key, and that of each word in the texts."""
        words, numbers = self._words, dict[str, int]()
        keys = [numbers.setdefault(k, len(numbers)) for k in self._normaliser.keys(words.spellings)]
        return numbers, np.array(keys, np.int64)[words.spelling]

    def mentions(self, names: Sequence[str]) -> sparse.csr_array:
        """A column for each name. "Kinetic energy" is not also "Energy", if both are names.

        "Cell (biology)" and "Cell (novel)" are mentioned equally often: this knows no senses.
        """
        words, (numbers, stream) = self._words, self._numbered
        by_size: dict[int, dict[tuple[int, ...], list[int]]] = {}
        for column, name in enumerate(names):
            phrase = tuple(numbers.get(key, -1) for key in self._keys(name))
            if 0 < len(phrase) <= _LONGEST_NAME and -1 not in phrase:
                by_size.setdefault(len(phrase), {}).setdefault(phrase, []).append(column)
        free = np.ones(len(stream), bool)
        found = sparse.csr_array((words.size, len(names)), dtype=np.float32)
        for size, phrases in sorted(by_size.items(), reverse=True):
            starts, which = _find(stream, np.array(list(phrases)))
            whole = words.sentence[starts] == words.sentence[starts + size - 1]
            kept = whole & free[starts] & free[starts + size - 1]
            free[starts[kept, None] + np.arange(size)] = False
            pairs = np.array([(n, c) for n, own in enumerate(phrases.values()) for c in own])
            counts = _counts(words.text[starts[kept]], which[kept], (words.size, len(phrases)))
            found += counts @ _counts(pairs[:, 0], pairs[:, 1], (len(phrases), len(names)))
        return found

    def _keys(self, name: str) -> list[str]:
        analyser = self._vocabulary.analyser
        words = analyser.words(without_asides(name))
        telling = (w[0].isalpha() and w not in analyser.function_words for w in words)
        return self._normaliser.keys(words) if any(telling) and len("".join(words)) > 1 else []


def grouping(owners: Sequence[int] | Ints, size: int) -> sparse.csr_array:
    """The matrix that sums rows by their owners."""
    return _counts(np.asarray(owners, np.int64), np.arange(len(owners)), (size, len(owners)))


def column_idf(counts: sparse.csr_array) -> Floats:
    """Return each column's inverse document frequency."""
    return bm25_idf(np.bincount(counts.indices, minlength=counts.shape[1]), counts.shape[0])


def tfidf_rows(counts: sparse.csr_array, idf: Floats) -> sparse.csr_array:
    """Return the rows as TF-IDF vectors of unit length."""
    entries = counts.tocoo()
    weights = tfidf(np.log1p(entries.data), idf[entries.col], entries.row)
    return sparse.csr_array((weights, entries.coords), shape=counts.shape)


def _find(stream: Ints, phrases: Ints) -> tuple[Ints, Ints]:
    """Where phrases of one length start, and which of them it is."""
    size = phrases.shape[1]
    first = np.isin(stream[: max(len(stream) - size + 1, 0)], phrases[:, 0], kind="table")
    starts = np.flatnonzero(first)
    here, wanted = stream[starts], phrases[:, 0]
    for offset in range(1, size):
        here, wanted = here * _HASH + stream[starts + offset], wanted * _HASH + phrases[:, offset]
    order = np.argsort(wanted)
    which = order[np.searchsorted(wanted[order], here).clip(max=len(order) - 1)]
    same = wanted[which] == here
    return starts[same], which[same]


def _counts(rows: Ints, columns: Ints, shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=shape)
