"""A book's words as numbers, in each of the forms that questions are matched by."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from reread.arrays import Flags, Ints
from reread.linking.postings import Counts
from reread.sparse import spans
from reread.text.words import SENTENCE_END, Analyser

_GRAM = 4
_HASH = 1_000_003
_KEY_BITS = 40  # leaves room in 63 bits to pair a key with a text


@dataclass(frozen=True)
class Words:
    """The words of `size` texts in reading order. A stem that the book lacks is -1."""

    size: int
    text: Ints
    sentence: Ints
    stem: Ints
    is_content: Flags
    spelling: Ints
    """An index into `spellings`."""
    spellings: list[str]
    spelling_stems: list[str]

    @property
    def content(self) -> Ints:
        """Return the stems, with function words as -1."""
        return np.where(self.is_content, self.stem, -1)

    def pairs(self, *, content_only: bool = False) -> tuple[Ints, Ints]:
        """Return a key for each two stems in a row, and the text that they are in."""
        keep = self.is_content if content_only else slice(None)
        return ngram_keys(self.stem[keep], self.text[keep], 2)

    def grams(self) -> tuple[Ints, Ints]:
        """Return keys for the content stems' runs of letters, which find parts of compounds."""
        padded = [f"<{stem}>" for stem in self.spelling_stems]
        letters = np.frombuffer("".join(padded).encode("utf-32-le"), "<u4").astype(np.int64)
        owners = np.repeat(np.arange(len(padded)), _lengths(padded))
        keys, owners = ngram_keys(letters, owners, _GRAM)
        sizes = np.bincount(owners, minlength=len(padded))
        words = self.spelling[self.is_content]
        positions = spans((np.cumsum(sizes) - sizes)[words], sizes[words])
        return keys[positions], np.repeat(self.text[self.is_content], sizes[words])

    def count(self, terms: Ints, texts: Ints | None = None) -> Counts:
        """Count terms by text. Without `texts`, there is one term for each word."""
        return Counts.of(terms, self.text if texts is None else texts, self.size)


class Vocabulary:
    """Numbers the stems of the texts that it learns, and looks others up."""

    def __init__(self, analyser: Analyser) -> None:
        self.analyser = analyser
        self._stems: dict[str, int] = {}

    def __len__(self) -> int:
        return len(self._stems)

    def read(self, texts: Sequence[str], *, learn: bool = False) -> Words:
        numbers = _Numbers({SENTENCE_END: 0})
        rows = [list(map(numbers.__getitem__, self.analyser.tokens(text))) for text in texts]
        token = np.fromiter(chain.from_iterable(rows), np.int64)
        text = np.repeat(np.arange(len(rows)), _lengths(rows))
        is_word = token > 0
        sentence = (np.cumsum(~is_word) + text)[is_word]
        spellings = list(numbers)
        stems = self.analyser.stems(spellings)
        if learn:
            for stem in stems:
                self._stems.setdefault(stem, len(self._stems))
        skip = self.analyser.function_words
        spelling = token[is_word]
        return Words(
            size=len(rows),
            text=text[is_word],
            sentence=np.cumsum(np.diff(sentence, prepend=sentence[:1]) > 0),
            stem=np.array([self._stems.get(stem, -1) for stem in stems], np.int64)[spelling],
            is_content=np.array([word not in skip for word in spellings])[spelling],
            spelling=spelling,
            spellings=spellings,
            spelling_stems=stems,
        )


class _Numbers(dict[str, int]):
    def __missing__(self, word: str) -> int:
        self[word] = number = len(self)
        return number


def _lengths(items: Sequence[Sequence[object]]) -> Ints:
    return np.fromiter(map(len, items), np.int64, len(items))


def ngram_keys(values: Ints, owners: Ints, length: int) -> tuple[Ints, Ints]:
    """Hash each run of known values that lies within one owner."""
    count = max(len(values) - length + 1, 0)
    keys = np.zeros(count, np.int64)
    whole = owners[:count] == owners[length - 1 :]
    for offset in range(length):
        part = values[offset : offset + count]
        keys = (keys * _HASH + part) & ((1 << _KEY_BITS) - 1)
        whole &= part >= 0
    return keys[whole], owners[:count][whole]
