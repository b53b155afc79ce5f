"""Turn passages and questions into the terms of a `SectionIndex`."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np

from reread.content import Passage
from reread.linking.section_index import Terms
from reread.linking.vocabulary import Vocabulary, Words, ngram_keys
from reread.text.words import Analyser

_SAMPLE = 300  # passages
_UNIT = re.compile(r"\d ?-?([^\W\d_]{1,4}(?:[/⋅·][^\W\d_]{1,3})?|[%°º])(?![^\W\d_])")


def common_stems(passages: Sequence[Passage], analyser: Analyser) -> dict[str, float]:
    """Return a weight below 1 for each stem that is common in a book, from a sample of it."""
    sample = passages[:: len(passages) // _SAMPLE + 1]
    words = [set(analyser.words(passage.text)) - analyser.function_words for passage in sample]
    spellings = list(set().union(*words))
    stem_of = dict(zip(spellings, analyser.stems(spellings), strict=True))
    holding = Counter(stem for own in words for stem in {stem_of[word] for word in own})
    size = len(sample) + 10
    return {
        stem: float(np.log(size / count) / np.log(size))
        for stem, count in holding.items()
        if count > 1
    }


class TermReader:
    """Numbers the terms of every text that it reads, so that equal terms get equal numbers."""

    def __init__(self, analyser: Analyser, weights: Mapping[str, float]) -> None:
        self._vocabulary = Vocabulary(analyser)
        self._function_words = analyser.function_words
        self._weights = weights
        self._tokens: dict[str, int] = {}

    def words(self, texts: Sequence[str]) -> Words:
        """Split texts into words."""
        return self._vocabulary.read(texts, learn=True)

    def content(self, words: Words) -> Terms:
        """Return the stems of the content words, each weighed by how rare it is in the book."""
        weights = np.array([self._weights.get(stem, 1) for stem in words.spelling_stems])
        kept = words.is_content
        return Terms(words.stem[kept], words.text[kept], weights[words.spelling[kept]])

    def pairs(self, words: Words) -> Terms:
        """Return each two words in a row."""
        return Terms.plain(*words.pairs())

    def units(self, texts: Sequence[str]) -> Terms:
        """Return the short words that follow numbers, most of which are units of measure."""
        found = [
            [
                unit
                for unit in _UNIT.findall(text)
                if len(unit) < 2 or unit not in self._function_words
            ]
            for text in texts
        ]
        return self.ngrams(found, 1)

    def ngrams(self, texts: Sequence[Sequence[str]], longest: int) -> Terms:
        """Return each run of up to `longest` tokens."""
        numbers = self._tokens
        token = np.array(
            [numbers.setdefault(token, len(numbers) + 1) for token in chain.from_iterable(texts)],
            np.int64,
        )
        owner = np.repeat(np.arange(len(texts)), [len(text) for text in texts])
        runs = (ngram_keys(token, owner, length) for length in range(1, longest + 1))
        return Terms.joined([Terms.plain(*run) for run in runs])
