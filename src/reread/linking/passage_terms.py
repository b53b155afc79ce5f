"""Turn passages and questions into the terms of a `SectionIndex`."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from reread.arrays import Ints
from reread.linking.evidence import Layout
from reread.linking.section_index import Terms
from reread.linking.vocabulary import Words, ngram_keys
from reread.sparse import spans
from reread.text.words import Analyser

_UNIT = re.compile(r"\d ?-?([^\W\d_]{1,4}(?:[/⋅·][^\W\d_]{1,3})?|[%°º])(?![^\W\d_])")


class TermReader:
    """Numbers the terms of a book and its questions, so that equal terms get equal numbers."""

    def __init__(self, layout: Layout, analyser: Analyser) -> None:
        self.analyser = analyser
        self._layout = layout
        self._vocabulary, self._body = layout.read(analyser)
        uses = np.bincount(self._body.stem, minlength=len(self._vocabulary))
        size = len(layout.passages) + 10
        self._rarity = (np.log(size / uses.clip(1, size // 2)) / np.log(size)).astype(np.float32)
        self._tokens: dict[str, int] = {}

    def words(self, texts: Sequence[str]) -> Words:
        """Split texts into words."""
        return self._vocabulary.read(texts)

    def passages(self, sections: Ints) -> Words:
        """Return the words of some sections, with their passages numbered from 0."""
        body, starts = self._body, self._layout.starts
        edges = np.searchsorted(body.text, starts)
        lengths, sizes = np.diff(edges)[sections], np.diff(starts)[sections]
        kept = spans(edges[sections], lengths)
        shift = np.repeat(np.cumsum(sizes) - sizes - starts[sections], lengths)
        return replace(
            body,
            size=int(sizes.sum()),
            text=body.text[kept] + shift,
            sentence=np.cumsum(np.diff(body.sentence[kept], prepend=-1) > 0) - 1,
            stem=body.stem[kept],
            is_content=body.is_content[kept],
            spelling=body.spelling[kept],
        )

    def content(self, words: Words, owners: Ints | None = None) -> Terms:
        """Return the content words that the book has, each weighed by how rare it is there.

        `owners` has one for each word, in place of its text.
        """
        kept = words.content >= 0
        stems = words.stem[kept]
        return Terms(stems, (words.text if owners is None else owners)[kept], self._rarity[stems])

    def pairs(self, words: Words) -> Terms:
        """Return each two words in a row."""
        return Terms.plain(*words.pairs())

    def units(self, texts: Sequence[str]) -> Terms:
        """Return the short words that follow numbers, most of which are units of measure."""
        found = [
            [
                unit
                for unit in _UNIT.findall(text)
                if len(unit) < 2 or unit not in self.analyser.function_words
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
