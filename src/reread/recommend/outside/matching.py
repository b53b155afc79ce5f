"""Match a library to a book, once. Advice is then made from the result alone."""

from collections.abc import Iterator

import numpy as np

from reread.arrays import Floats
from reread.concepts.normalisation import without_asides
from reread.content import Resource, Section
from reread.recommend.excerpts import minutes_for
from reread.recommend.outside.claims import Prover
from reread.recommend.outside.comparison import Comparison
from reread.recommend.outside.examples import examples_in
from reread.recommend.outside.signals import Signals
from reread.recommend.outside.values import Article, LibraryMatches, Match

BAR = 0.7
"""The chance of being worth assigning below which a reading is not offered."""

KEY_TERM_BAR, FIRST_KEY_TERM_BAR = 0.5, 0.2
"""The bar for an article that is named after a key term, and for a section's best such article.

The second keeps key terms covered, at the price of a few doubtful readings.
"""

KEPT = 12
"""The most for a section: enough to leave five after blocks, and to choose among for a question."""

_SAME_TEXT = 0.85  # the cosine from which one reading repeats another
_COPIED = 0.9  # the share of a reading's text from which it is the course's own book again
_SHORT_INTRODUCTION = 600  # words
_CLAIMS_KEPT = 6


def match(pairs: Comparison, signals: Signals, chances: Floats) -> LibraryMatches:
    """Keep the readings that clear the bar for each section, with what each of them teaches."""
    matcher = _Matcher(pairs, signals, chances)
    fits = {section.id: matcher.fits(row) for row, section in enumerate(pairs.book.sections)}
    used = {fit.article for own in fits.values() for fit in own}
    articles = {a.id: Article.of(a, minutes_for(a.text)) for a in pairs.articles if a.id in used}
    return LibraryMatches(articles, fits)


def _only_opens_a_chapter(section: Section) -> bool:
    """Tell if a section is a short introduction, whose subject is a story and not the lesson."""
    words = sum(len(passage.text.split()) for passage in section.passages)
    return section.is_introduction and words < _SHORT_INTRODUCTION


class _Matcher:
    def __init__(self, pairs: Comparison, signals: Signals, chances: Floats) -> None:
        self._pairs, self._signals, self._chances = pairs, signals, chances
        self._prover = Prover(pairs.concepts.language)
        self._lines = {line for p in pairs.book.passages for line in p.text.split("\n")}

    def fits(self, row: int) -> list[Match]:
        """Give a section's matches, best first."""
        if _only_opens_a_chapter(self._pairs.book.sections[row]):
            return []
        chances = self._chances[row]
        count = np.count_nonzero(chances >= FIRST_KEY_TERM_BAR)
        ranked = np.argsort(-chances, kind="stable")[:count]
        distinct = list(self._distinct(ranked[: 3 * KEPT].tolist()))
        named = [number for number in distinct if self._is_on_key_term(row, number)]
        bars = dict.fromkeys(named, KEY_TERM_BAR)
        if named and not self._has_namesakes(named[0]):
            bars[named[0]] = FIRST_KEY_TERM_BAR
        kept = [number for number in distinct if chances[number] >= bars.get(number, BAR)]
        return [self._described(row, number) for number in kept[:KEPT]]

    def _is_on_key_term(self, row: int, number: int) -> bool:
        is_named = any(self._signals[name][row, number] for name in ("concept", "defined"))
        return is_named and not self._pairs.is_lesson[number]

    def _has_namesakes(self, number: int) -> bool:
        """Tell if a title says in brackets which sense it has, as "Cell (biology)" does."""
        return self._pairs.articles[number].title.endswith(")")

    def _distinct(self, ranked: list[int]) -> Iterator[int]:
        """Leave out what repeats the book or a better reading, and a better article's namesake."""
        pairs = self._pairs
        vectors = pairs.article_tfidf[ranked]
        alike = (vectors @ vectors.T).toarray() >= _SAME_TEXT
        kept: list[int] = []
        names = set()
        for place, number in enumerate(ranked):
            item = pairs.articles[number]
            name = item.id if pairs.is_lesson[number] else pairs.normaliser.key(item.title)
            is_our_own = pairs.is_lesson[number] and self._is_copied(item)
            if not (name in names or alike[place, kept].any() or is_our_own):
                kept.append(place)
                names.add(name)
                yield number

    def _is_copied(self, item: Resource) -> bool:
        lines = [line for part in item.parts for line in part.text.split("\n")]
        copied = sum(len(line) for line in lines if line in self._lines)
        return copied >= _COPIED * sum(map(len, lines))

    def _described(self, row: int, number: int) -> Match:
        item, part = self._pairs.articles[number], self._pairs.part_to_read(row, number)
        claims = self._prover.claims(item, part, self._wanted(row, number))
        return Match(
            article=item.id,
            relevance=round(float(self._chances[row, number]), 3),
            mentions=(),
            part=part.heading,
            minutes=minutes_for(part.text),
            claims=tuple(claims[:_CLAIMS_KEPT]),
            is_lesson=bool(self._pairs.is_lesson[number]),
            examples=tuple(examples_in(item, known=self._lines)),
        )

    def _wanted(self, row: int, number: int) -> dict[str, str]:
        """Name the section's concepts, and an article's subject if the section dwells on it.

        A subject of one word counts only as a concept, since it may be an everyday word.
        """
        pairs = self._pairs
        own = pairs.concepts.sections.get(pairs.book.sections[row].id, ())
        names = {key: pairs.concepts.concepts[key].name for key, _ in own}
        title = without_asides(pairs.articles[number].title)
        is_repeated = self._signals["mentions"][row, number] > 1  # the logarithm of 1 + 2 and up
        if is_repeated and " " in title and not pairs.is_lesson[number]:
            names.setdefault(pairs.normaliser.key(title), title)
        return names
