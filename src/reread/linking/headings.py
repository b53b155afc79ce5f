"""Score sections by the headings and the defined terms that a question names."""

from collections.abc import Callable, Iterable

import numpy as np

from reread.arrays import Floats
from reread.content import Passage
from reread.linking.evidence import Layout
from reread.linking.postings import Counts
from reread.linking.vocabulary import Vocabulary


class NameIndex:
    """Each section's title, with the names that `names_of` finds in its passages."""

    def __init__(
        self,
        layout: Layout,
        vocabulary: Vocabulary,
        idf: Floats,
        names_of: Callable[[Passage], Iterable[str]],
    ) -> None:
        by_section = [
            dict.fromkeys([section.title, *(n for p in section.passages for n in names_of(p))])
            for section in layout.sections
        ]
        self._starts = np.cumsum([0, *map(len, by_section)])[:-1]
        words = vocabulary.read([name for names in by_section for name in names])
        counts = words.count(words.content)
        weights = idf[counts.term]
        self._names = counts.weighted(weights)
        self._scale = (np.bincount(counts.text, weights, counts.size) + 2).astype(
            np.float32
        ) ** -1.5

    def score(self, asked: Counts) -> Floats:
        """Return each section's best name, which counts for most when all of it is matched."""
        matched = self._names.score(asked)
        return np.maximum.reduceat(matched**2 * self._scale, self._starts, axis=1)
