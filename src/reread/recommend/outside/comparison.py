"""A book beside its candidates from a library, with the words of both counted once."""

from collections.abc import Sequence
from functools import cached_property
from itertools import groupby

import numpy as np

from reread.arrays import Floats
from reread.concepts import ConceptMap, TermNormaliser
from reread.concepts.extraction import key_term_chances
from reread.content import Book, Resource
from reread.content.resources import Part
from reread.library import Library
from reread.library.feeds import BOOK
from reread.linking.vocabulary import Vocabulary
from reread.progress import Progress, silent
from reread.recommend.excerpts import minutes_for
from reread.recommend.outside.candidates import candidates, headings
from reread.recommend.outside.counting import Corpus, column_idf, dot_products, grouping, tfidf_rows
from reread.sparse import Sparse
from reread.text.words import Analyser

_LONGEST_ARTICLE = 60_000  # characters that are read
_SHORT_ARTICLE = 5  # minutes: it is read whole
_SHORTEST_PART, _LONG_PART = 300, 3_000  # characters: a long one matches by sheer size
_SHORTEST_OPENING = 1_000  # characters
_OPENING, _OWN_OPENING = 1.2, 6.0  # its head start, and where the section names the title
_NAMED = 2.0  # the head start of a part that is named after a key concept


class Comparison:
    """Holds TF-IDF vectors of the book's sections, of the candidates and of their parts.

    `is_lesson` tells the sections of other textbooks, and lessons, from articles.
    """

    def __init__(
        self, book: Book, concepts: ConceptMap, library: Library, progress: Progress = silent
    ) -> None:
        self.book, self.concepts = book, concepts
        self.vocabulary = Vocabulary(Analyser(concepts.language))
        self.normaliser = TermNormaliser(concepts.language)
        texts = ["\n".join([*headings(s), *(p.text for p in s.passages)]) for s in book.sections]
        self.text = Corpus(texts, self.vocabulary)
        self.articles = candidates(book, self.text, concepts, library, progress)
        textbooks = {source.name for source in library.sources() if source.kind == BOOK}
        self.is_lesson = np.array(
            [item.source in textbooks or bool(item.grades) for item in self.articles], bool
        )

        self.parts: list[Part] = []
        owners = []
        for number, article in enumerate(self.articles):
            room = _LONGEST_ARTICLE
            parts = _under_main_headings(article) if self.is_lesson[number] else article.parts
            for part in parts or [Part((), article.title)]:
                if room > 0:
                    self.parts.append(part._replace(text=part.text[:room]))
                    owners.append(number)
                room -= len(part.text)
        self.first_parts = np.searchsorted(owners, np.arange(len(self.articles) + 1))
        self._by_article = grouping(owners, len(self.articles))
        self._parts = Corpus(
            ["\n".join([*p.headings, p.text]) for p in self.parts], self.vocabulary
        )
        self.titles = Corpus([article.title for article in self.articles], self.vocabulary)

        in_parts, in_sections = self._parts.stems(), self.text.stems()
        in_articles = self._by_article @ in_parts
        self.idf = column_idf(Sparse.vstack([in_articles, in_sections]))
        self.section_tfidf = tfidf_rows(in_sections, self.idf)
        self.article_tfidf = tfidf_rows(in_articles, self.idf)
        self.part_tfidf = tfidf_rows(in_parts, self.idf)

    def in_articles(self, names: Sequence[str]) -> Sparse:
        """Count how often each article mentions each name."""
        return self._by_article @ self._parts.mentions(names)

    def named_after(self, names: Sequence[str]) -> Floats:
        """Give, for each section and name, the weight of the key concept that has this name."""
        rows = {key: row for row, key in enumerate(self.concepts.concepts)}
        columns = [rows.get(self.normaliser.key(name), -1) if name else -1 for name in names]
        with_a_blank = np.pad(self.key_concepts, ((0, 0), (0, 1)))
        return with_a_blank[:, columns]

    @cached_property
    def key_concepts(self) -> Floats:
        """Each concept's weight in each section."""
        columns = {key: column for column, key in enumerate(self.concepts.concepts)}
        weights = np.zeros((len(self.book.sections), len(columns)), np.float32)
        for row, section in enumerate(self.book.sections):
            for key, weight in self.concepts.sections.get(section.id, ()):
                weights[row, columns[key]] = weight
        return weights

    @cached_property
    def key_terms(self) -> Floats:
        """For each section and candidate, the chance that the title is one of its key terms.

        This also knows the terms that are too unsure to be shown as key concepts.
        """
        keys = [self.normaliser.key(article.title) for article in self.articles]
        sections = key_term_chances(self.book, self.concepts.language)
        return np.array([[own.get(key, 0) for key in keys] for own in sections], np.float32)

    @cached_property
    def part_concepts(self) -> Floats:
        """For each section and part, the weight of the key concept that its heading names."""
        return self.named_after([part.headings[-1] if part.headings else "" for part in self.parts])

    @cached_property
    def part_cosines(self) -> Floats:
        """Each part's cosine with each section, discounted where the part is very long."""
        sizes = np.array([len(part.text) for part in self.parts], np.float32)
        discount = (sizes >= _SHORTEST_PART) * np.minimum(_LONG_PART / sizes, 1) ** 0.4
        return dot_products(self.section_tfidf, self.part_tfidf) * discount.astype(np.float32)

    def best_of_parts(self, values: Floats) -> Floats:
        """Reduce a column for each part to the largest of each article's."""
        return np.maximum.reduceat(values, self.first_parts[:-1], axis=1)

    def part_to_read(self, row: int, number: int) -> Part:
        """Choose the part of an article that serves a section best. A short one is read whole."""
        article = self.articles[number]
        if minutes_for(article.text) <= _SHORT_ARTICLE:
            return Part((), article.text)
        span = slice(*self.first_parts[number : number + 2])
        parts = self.parts[span]
        scores = self.part_cosines[row, span] * np.where(self.part_concepts[row, span], _NAMED, 1)
        if self._is_named_in(row, article):
            scores[0] = _OWN_OPENING * scores[: _in_opening(parts)].max()
        else:
            scores[0] *= _OPENING
        best = int(scores.argmax())
        return parts[best] if best else _opening(parts)

    def _is_named_in(self, row: int, item: Resource) -> bool:
        """Tell if an item's title is one of a section's key concepts or headings."""
        section = self.book.sections[row]
        keys = {key for key, _ in self.concepts.sections.get(section.id, ())}
        keys.update(map(self.normaliser.key, headings(section)))
        return self.normaliser.key(item.title) in keys


def _opening(parts: Sequence[Part]) -> Part:
    """Join the first parts, until they are enough to learn from."""
    return Part((), "\n\n".join(part.text for part in parts[: _in_opening(parts)]))


def _in_opening(parts: Sequence[Part]) -> int:
    sizes = np.cumsum([len(part.text) for part in parts])
    return int(np.searchsorted(sizes, _SHORTEST_OPENING)) + 1


def _under_main_headings(lesson: Resource) -> list[Part]:
    """Divide a lesson at its outermost headings alone, so that examples stay with their idea."""
    return [
        Part(headings, "\n\n".join(part.text for part in parts))
        for headings, parts in groupby(lesson.parts, lambda part: part.headings[:1])
    ]
