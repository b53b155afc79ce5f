"""The features of each candidate article for each section, as matrices with a row per section."""

from functools import cached_property

import numpy as np
from scipy import sparse

from reread.concepts import ConceptMap, TermNormaliser
from reread.content import Book
from reread.content.resources import Part
from reread.library import Library
from reread.linking.hybrid import GistEncoder
from reread.linking.postings import Floats
from reread.linking.vocabulary import Vocabulary
from reread.messages import Message
from reread.progress import Progress, silent
from reread.recommend.outside.candidates import candidates, headings
from reread.recommend.outside.counting import Corpus, column_idf, grouping, tfidf_rows
from reread.text.encoders import Encoder, unit
from reread.text.encoders.cache import encode
from reread.text.words import Analyser

_LONGEST_ARTICLE = 60_000  # characters that are read


class Signals:
    """A book beside its candidates. With no `encoder`, words alone are compared."""

    def __init__(
        self,
        book: Book,
        concepts: ConceptMap,
        library: Library,
        encoder: Encoder | None,
        progress: Progress = silent,
    ) -> None:
        self.book, self.concepts, self.encoder, self._progress = book, concepts, encoder, progress
        self._vocabulary = vocabulary = Vocabulary(Analyser(concepts.language))
        texts = ["\n".join([*headings(s), *(p.text for p in s.passages)]) for s in book.sections]
        self.text = Corpus(texts, vocabulary)
        self.articles = candidates(book, self.text, concepts, library, progress)

        self.parts, owners = [], []
        for number, article in enumerate(self.articles):
            room = _LONGEST_ARTICLE
            for part in article.parts or [Part((), article.title)]:
                if room > 0:
                    self.parts.append(part._replace(text=part.text[:room]))
                    owners.append(number)
                room -= len(part.text)
        self.first_parts = np.searchsorted(owners, np.arange(len(self.articles) + 1))
        self._by_article = grouping(owners, len(self.articles))
        self._parts = Corpus(["\n".join([*p.headings, p.text]) for p in self.parts], vocabulary)
        in_parts, in_sections = self._parts.stems(), self.text.stems()
        in_articles = self._by_article @ in_parts
        idf = column_idf(sparse.vstack([in_articles, in_sections], format="csr"))
        self.section_tfidf, self.article_tfidf, self.part_tfidf = (
            tfidf_rows(counts, idf) for counts in (in_sections, in_articles, in_parts)
        )

    def in_articles(self, names: list[str]) -> sparse.csr_array:
        """How often each article mentions each name."""
        return self._by_article @ self._parts.mentions(names)

    @cached_property
    def mutual(self) -> sparse.csr_array:
        """How alike two articles are, if they mention one another. Most sources have no links."""
        mentions = self.in_articles([article.title for article in self.articles]).sign()
        alike = (self.article_tfidf @ self.article_tfidf.T).multiply(mentions.multiply(mentions.T))
        return (2 * alike.sqrt()).maximum(sparse.eye_array(len(self.articles))).tocsr()

    @cached_property
    def titled(self) -> sparse.csr_array:
        """For each of the book's concepts, the articles named after it."""
        rows = {key: row for row, key in enumerate(self.concepts.concepts)}
        normaliser = TermNormaliser(self.concepts.language)
        owners = [rows.get(normaliser.key(article.title), len(rows)) for article in self.articles]
        return grouping(owners, len(rows) + 1)[:-1]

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
    def columns(self) -> dict[str, Floats]:
        titles = [article.title for article in self.articles]
        mentions = self.text.mentions(titles).toarray()
        heads = Corpus([section.title for section in self.book.sections], self._vocabulary)
        leads = self.first_parts[:-1]
        return {
            "tfidf_cosine": (self.section_tfidf @ self.article_tfidf.T).toarray(),
            "lead": (self.section_tfidf @ self.part_tfidf[leads].T).toarray(),
            "concept": np.sqrt(self.key_concepts @ self.titled),
            "heading": heads.mentions(titles).sign().toarray(),
            "mentioned": np.sign(mentions),
            "mentions": np.log1p(mentions),
            "share": mentions / (mentions.sum(axis=0) + 1),
        } | (self._meaning(self.encoder) if self.encoder else {})

    def _meaning(self, encoder: Encoder) -> dict[str, Floats]:
        """The passages' vectors are those of linking, so they come from the cache."""
        texts = [passage.text for passage in self.book.passages]
        gist = GistEncoder(encoder, self._vocabulary.analyser)
        passages = encode(gist, texts, "passage", self._progress)
        openings = encode(
            encoder,
            [article.opening for article in self.articles],
            "passage",
            lambda _, done, total: self._progress(Message("Reading the library"), done, total),
        )
        starts = np.cumsum([len(section.passages) for section in self.book.sections])[:-1]
        sizes = np.split(np.sqrt([len(text) for text in texts], dtype=np.float32), starts)
        own = np.split(passages, starts)
        centres = unit(np.array([w @ vectors for w, vectors in zip(sizes, own, strict=True)]))
        return {
            "meaning": centres @ openings.T,
            "nearest": np.array([(vectors @ openings.T).max(axis=0, initial=0) for vectors in own]),
        }
