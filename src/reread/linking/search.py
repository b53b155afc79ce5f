"""Search a book for the places that explain a term.

Each passage that holds a word of the search gets a score from the linker and from the signs of a
definition in it. A section's probability is the sum of its passages'. What is shown of it is
then chosen as for any question. benchmarks/fit_search.py fits the numbers in search_weights.json.
"""

import json
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from reread.arrays import Flags, Floats
from reread.content import Book, Exercise, Section
from reread.linking.linker import Linker
from reread.linking.mentions import Mentions
from reread.linking.passages import Asked, Choice, PassageChooser, PassageWeights
from reread.linking.spelling import Speller
from reread.linking.weights import Weights
from reread.text.words import Analyser

WEIGHTS_FILE = Path(__file__).with_name("search_weights.json")
MOST_HITS = 12

_MARKED = 2.0  # the weight of a term in bold type, which the books that are fitted on lack
_FARTHEST = 12  # how far behind the best section the linker's score still matters
_ELSEWHERE = -60.0  # the score of a passage that holds no word of the search


class Found(NamedTuple):
    """What to show of one section. `stems` are those of the words that were looked for."""

    section: Section
    choice: Choice
    stems: frozenset[str]


class BookSearch:
    """A book made ready for searching. It needs no model."""

    def __init__(self, book: Book, language: str | None = None) -> None:
        self._linker = Linker(book, method="lexical", language=language)
        self._linker_weights = Weights.of("lexical")
        self.layout = self._linker.layout
        self.analyser = Analyser(self._linker.language)
        self.weights: dict[str, float] = json.loads(WEIGHTS_FILE.read_bytes())
        self.chooser = PassageChooser(self.layout, self.analyser, PassageWeights.of("search"))
        self._mentions = Mentions(self.layout, self.analyser)
        self._speller = Speller(self._mentions.word_counts(), self.analyser)

    @cached_property
    def _mentions_of_any_word(self) -> Mentions:
        """For a search of function words alone, such as "while" in a book on programming."""
        analyser = Analyser(self.analyser.language)
        analyser.function_words = frozenset()
        return Mentions(self.layout, analyser)

    def search(self, query: str, most: int = MOST_HITS) -> list[Found]:
        """Return the best sections that use any of the query's words, the best first."""
        query = self._speller.mended(query)
        if (signals := self.signals(query)) is None:
            return []
        scores = self.scores(signals)
        asked = self.asked(query, scores, self.sections(scores, most))
        words = self.analyser.words(query)
        content = [word for word in words if word not in self.analyser.function_words]
        stems = frozenset(self.analyser.stems(content or words))
        return [
            Found(self.layout.sections[position], choice, stems)
            for position, choice in zip(
                asked.sections, next(self.chooser.choose([asked])), strict=True
            )
        ]

    def signals(self, query: str) -> dict[str, Floats] | None:
        """Return signals with a value for each passage, or None if the book lacks every word."""
        has_content = not self.analyser.function_words.issuperset(self.analyser.words(query))
        signals = (self._mentions if has_content else self._mentions_of_any_word).signals(query)
        if signals is None or not is_candidate(signals).any():
            return None
        _, evidence = next(self._linker.evidence([Exercise("", query)]))
        scores = self._linker_weights.scores(evidence)[0]
        behind = (scores - scores.max()).clip(-_FARTHEST)
        return signals | {"linker": behind[self.layout.section_of]}

    def scores(self, signals: Mapping[str, Floats]) -> Floats:
        """Return each passage's log-odds against the best one."""
        scores = _MARKED * signals["marked"]
        scores += sum(weight * signals[name] for name, weight in self.weights.items())
        kept = is_candidate(signals)
        return np.where(kept, (scores - scores[kept].max()).clip(_ELSEWHERE / 2), _ELSEWHERE)

    def sections(self, scores: Floats, most: int) -> list[int]:
        """Return the positions of the likeliest sections that hold a word of the search."""
        odds = self.layout.total(np.exp(scores) * (scores > _ELSEWHERE), axis=0)
        order = np.argsort(-odds, kind="stable")[: min(most, np.count_nonzero(odds))]
        return [int(position) for position in order]

    def asked(self, query: str, scores: Floats, sections: list[int]) -> Asked:
        """Return a search as a question, for choosing what to show in some sections."""
        return self.chooser.asked(Exercise("", query), sections, scores, None)


def is_candidate(signals: Mapping[str, Floats]) -> Flags:
    """Tell for each passage whether it, its heading or its section's title has a word."""
    return signals["coverage"] + signals["in_heading"] + signals["in_title"] > 0
