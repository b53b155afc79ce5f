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

KEY_TERM_BAR = 0.04
"""The bar for an article's chance times the chance that its title is a key term of the section.

It keeps key terms covered: the surer the term, the more doubtful its article may be.
"""

FLOOR, NAMESAKE_FLOOR = 0.15, 0.5
"""The least chance of any key term's article, and of one whose title has several senses."""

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
        ranked = np.argsort(-chances, kind="stable")[: np.count_nonzero(chances >= FLOOR)]
        kept = [
            number
            for number in self._distinct(ranked[: 3 * KEPT].tolist())
            if chances[number] >= BAR or self._covers_key_term(row, number)
        ]
        return [self._described(row, number) for number in kept[:KEPT]]

    def _covers_key_term(self, row: int, number: int) -> bool:
        """Tell if an article is likely enough to be both on a key term and worth assigning."""
        pairs, chance = self._pairs, self._chances[row, number]
        if pairs.is_lesson[number] or (self._has_namesakes(number) and chance < NAMESAKE_FLOOR):
            return False
        return bool(chance * pairs.key_terms[row, number] >= KEY_TERM_BAR)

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
