"""Match a library to a book, once. Advice is then made from the result alone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from reread import grades
from reread.concepts import TermNormaliser, Weighted
from reread.content import Book, Resource
from reread.content.resources import Part
from reread.linking.postings import Floats
from reread.messages import Message
from reread.progress import Progress, silent
from reread.recommend.excerpts import minutes_for
from reread.recommend.outside.scoring import Weights, relevance
from reread.recommend.outside.signals import Signals
from reread.recommend.outside.values import Article, LibraryMatches, Match

KEPT = 12
"""For each section: enough to leave five after blocks, and to choose among for a question."""

_REDUNDANT_FROM, _REDUNDANCY_PENALTY = 0.45, 0.5  # a cosine, and a share of the relevance
_NAMESAKE = 0.4  # what it adds to their cosine that two articles have one name
_CONCEPTS_KEPT = 6
_THOROUGH, _UNTITLED = 20, 0.7  # the mentions that cover a concept, and how far they can
_IN_PASSING = 0.15  # the most that a concept weighs in a section that only uses it
_SHORT_ARTICLE = 5  # minutes: it is read whole
_SHORTEST_PART, _LONG_PART = 300, 3_000  # characters: a long one matches by sheer size
_OPENING, _OWN_OPENING = 1.2, 2.0  # its head start, and where the title is a key concept
_WORDS_TO_GRADE = 300


def match(signals: Signals, weights: Weights | None = None) -> LibraryMatches:
    """Find each section's best articles, and what each of them teaches."""
    if not signals.articles:
        return LibraryMatches()
    scores = relevance(signals, weights or Weights.shipped(signals))
    describer = _Describer(signals)
    fits = {
        section.id: describer.fits(row, dict(_diversified(signals, scores[row])))
        for row, section in enumerate(signals.book.sections)
    }
    used = {fit.article for own in fits.values() for fit in own}
    articles = {a.id: Article.of(a, minutes_for(a.text)) for a in signals.articles if a.id in used}
    return LibraryMatches(articles, fits)


def graded(
    matches: LibraryMatches, book: Book, items: Sequence[Resource], progress: Progress = silent
) -> LibraryMatches:
    """Add the age that the book and each article suit, where the grade model can tell."""
    kept = [item for item in items if item.id in matches.articles]
    texts = [f"{item.title}\n{_start(item)}" for item in kept]
    estimates = grades.load_model().estimate(
        texts,
        progress=lambda _, done, total: progress(Message("Judging reading levels"), done, total),
    )
    articles = {
        item.id: matches.articles[item.id]._replace(age=found.age and round(found.age, 1))
        for item, found in zip(kept, estimates, strict=True)
    }
    return replace(matches, articles=articles, age=grades.book_age(book).age)


def _start(item: Resource) -> str:
    """Give an article's first words from its summary on, since a fact box may stand before it."""
    text = item.text[max(item.text.find(item.summary[:40]), 0) :]
    return " ".join(text.split(maxsplit=_WORDS_TO_GRADE)[:_WORDS_TO_GRADE])


def _diversified(signals: Signals, scores: Floats) -> Iterator[tuple[int, float]]:
    """Give the best articles, each less relevant the more it resembles a better one.

    This is maximal marginal relevance (MMR; Carbonell and Goldstein, 1998) in a single pass: an
    article is compared with all that rank above it, and not only with those already chosen.
    """
    best = np.argsort(-scores, kind="stable")[: min(2 * KEPT, np.count_nonzero(scores))]
    tfidf = signals.article_tfidf[best]
    normaliser = TermNormaliser(signals.concepts.language)
    names = np.array([normaliser.key(signals.articles[n].title.replace(",", "")) for n in best])
    pairs = (tfidf @ tfidf.T).toarray() + _NAMESAKE * (names[:, None] == names)
    alike = np.tril(pairs, -1).max(axis=1, initial=0).clip(max=1)
    left = scores[best] * (
        1 - _REDUNDANCY_PENALTY * (alike - _REDUNDANT_FROM).clip(0) / (1 - _REDUNDANT_FROM)
    )
    for place in np.argsort(-left, kind="stable")[:KEPT]:
        yield int(best[place]), round(float(left[place]), 3)


class _Describer:
    """What an article teaches of a section's concepts, and where."""

    def __init__(self, signals: Signals) -> None:
        self._signals = signals
        self._keys = list(signals.concepts.concepts)
        names = [concept.name for concept in signals.concepts.concepts.values()]
        covered = (signals.in_articles(names).log1p() / np.log1p(_THOROUGH)).minimum(1)
        self._covered = (_UNTITLED * covered).maximum(signals.titled.T).tocsr()
        used = signals.text.mentions(names).toarray()
        particular = (1 - np.count_nonzero(used, axis=0) / (len(used) + 1)) ** 3  # unlike "time"
        self._wanted = signals.key_concepts + _IN_PASSING * particular * used / (used + 3)

    def fits(self, row: int, chosen: dict[int, float]) -> list[Match]:
        tfidf = self._signals.section_tfidf[[row]].toarray()[0]
        found = []
        for (number, value), covered in zip(
            chosen.items(), self._covered[list(chosen)].toarray(), strict=True
        ):
            worth = covered**2 * self._wanted[row]
            order = np.argsort(-worth, kind="stable")[
                : min(_CONCEPTS_KEPT, np.count_nonzero(worth))
            ]
            teaches = tuple(Weighted(self._keys[n], round(float(covered[n]), 2)) for n in order)
            part = self._part(row, number, tfidf)
            article = self._signals.articles[number].id
            found.append(Match(article, value, teaches, part.heading, minutes_for(part.text)))
        return found

    def _part(self, row: int, number: int, tfidf: Floats) -> Part:
        signals = self._signals
        span = slice(*signals.first_parts[number : number + 2])
        parts, text = signals.parts[span], signals.articles[number].text
        if minutes_for(text) <= _SHORT_ARTICLE:
            return Part((), text)
        scores = signals.part_tfidf[span] @ tfidf
        sizes = np.array([len(part.text) for part in parts])
        scores *= (sizes >= _SHORTEST_PART) * np.minimum(_LONG_PART / sizes, 1) ** 0.4
        scores[0] *= _OWN_OPENING if signals.columns["concept"][row, number] else _OPENING
        return parts[int(scores.argmax())]
