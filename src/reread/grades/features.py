"""A lesson's features: its mean word embedding, word difficulty, and TF-IDF of its terms.

Each part is scaled to leave out a text's length. A long text is cut into pieces the size of a
lesson, and its row is the mean of theirs, so a book is judged on the same scale.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Self

import numpy as np

from reread.progress import Progress, silent
from reread.sparse import Sparse
from reread.text.encoders import Vectors, unit
from reread.text.encoders.cache import encode
from reread.text.encoders.models import default_model
from reread.text.encoders.transformer import TransformerEncoder
from reread.text.tfidf import classic_idf, tfidf
from reread.text.words import Analyser

_WORDS_IN_A_PIECE = 400
_MOST_PIECES = 16
_LONGEST_WORD = 40
_RAREST = 50_000
_COMMON_RANK, _COMMON_WEIGHT = 6.0, 0.2  # the log rank up to which a word has the least weight
_MOST_TERMS = 100_000
_HARDNESS_WEIGHT, _PHRASE_WEIGHT, _STEM_WEIGHT = 0.2, 2.5, 0.8  # beside 1 for meaning


@dataclass(frozen=True, slots=True)
class Corpus:
    """Texts in pieces. `owners` averages pieces into texts, and `uses` words into pieces."""

    lengths: list[int]
    owners: Sparse
    pieces: list[list[str]]
    uses: Sparse
    words: list[str]
    stems: dict[str, str]
    vectors: Vectors
    hardness: Vectors

    @classmethod
    def of(cls, texts: Sequence[str], language: str, progress: Progress = silent) -> Self:
        analyser = Analyser(language)
        lengths, cut = [], []
        for text in texts:
            tokens = [word for word in analyser.words(text) if len(word) <= _LONGEST_WORD]
            lengths.append(sum(not word[0].isdigit() for word in tokens))
            cut.append(_pieces(tokens))
        pieces = [piece for each in cut for piece in each]
        every = sorted({word for piece in pieces for word in piece})
        words = [
            word
            for word in every
            if not (word[0].isdigit() or word in analyser.function_words)
            and (len(word) > 1 or word >= "\u0e00")  # in an unspaced script, each is a word
        ]
        encoder = _encoder(default_model(language))
        owner = np.repeat(np.arange(len(texts)), list(map(len, cut)))
        return cls(
            lengths,
            _means(Sparse.of(1, owner, np.arange(len(pieces)), (len(texts), len(pieces)))),
            pieces,
            _means(presence(pieces, words)),
            words,
            dict(zip(every, analyser.stems(every), strict=True)),
            encode(encoder, words, "passage", lambda _, *n: progress("Reading lessons", *n)),
            _hardness(words, encoder),
        )

    def terms(self, phrases: bool) -> Iterable[list[str]]:
        """Each piece's stems of content words, or else all its stems and their pairs."""
        content = set(self.words)
        for piece in self.pieces:
            stems = [self.stems[word] for word in piece if phrases or word in content]
            yield stems + [f"{a} {b}" for a, b in pairwise(stems) if phrases]


@dataclass(frozen=True, slots=True)
class Rows:
    """A row for each text. The dense part is a sum over words, which is what explains it."""

    meaning: Vectors
    hardness: Vectors
    terms: Sparse
    meaning_shares: Sparse
    hardness_shares: Sparse

    @property
    def dense(self) -> Vectors:
        return np.hstack([self.meaning, self.hardness])


@dataclass(frozen=True, slots=True)
class Features:
    """The vocabulary with its IDF, and the means and scales that standardise dense features.

    `background` is the mean vector of the distinct words. A model from release 0.1.0 has none.
    """

    phrases: bool
    terms: list[str]
    idf: Vectors
    centre: Vectors
    usual_hardness: Vectors
    hardness_scale: Vectors
    background: Vectors | None = None

    @classmethod
    def fit(cls, corpus: Corpus, phrases: bool) -> Self:
        each = [set(terms) for terms in corpus.terms(phrases)]
        counts = Counter(
            term for a, b in pairwise(corpus.owners.indptr) for term in set().union(*each[a:b])
        )
        common = sorted((-count, term) for term, count in counts.items() if count > 1)
        terms = sorted(term for _, term in common[:_MOST_TERMS])
        shares = corpus.owners @ corpus.uses
        hardness = shares @ corpus.hardness
        return cls(
            phrases,
            terms,
            classic_idf([counts[term] for term in terms], len(corpus.lengths), smooth=False),
            (shares @ corpus.vectors).mean(axis=0),
            hardness.mean(axis=0),
            _HARDNESS_WEIGHT / np.maximum(hardness.std(axis=0), 0.02 * hardness.mean(axis=0)),
            corpus.vectors.mean(axis=0),
        )

    def of_words(self, corpus: Corpus) -> tuple[Vectors, Vectors]:
        """Each word's meaning and hardness, as departures from the ordinary."""
        hardness = (corpus.hardness - self.usual_hardness) * self.hardness_scale
        return corpus.vectors - self.centre, hardness

    def rows(self, corpus: Corpus) -> Rows:
        meaning, hardness = self.of_words(corpus)
        lengths = np.linalg.norm(corpus.uses @ meaning, axis=1)
        meaning_shares = corpus.owners @ _divided(corpus.uses, lengths)
        shares = corpus.owners @ corpus.uses
        terms = presence(corpus.terms(self.phrases), self.terms)
        weight = _PHRASE_WEIGHT if self.phrases else _STEM_WEIGHT
        terms = terms.with_data(weight * tfidf(1, self.idf[terms.indices], terms.rows))
        return Rows(
            meaning_shares @ meaning,
            shares @ hardness,
            corpus.owners @ terms,
            meaning_shares,
            shares,
        )

    def topics(self, corpus: Corpus, rows: Rows) -> Vectors:
        """What each text is about: the direction of its words' mean, with rare words weighed up.

        A long text has the mean of its pieces' directions, so length makes it no more familiar.
        """
        if self.background is None:
            return unit(rows.meaning)
        rarity = np.maximum(corpus.hardness[:, 0] - _COMMON_RANK, _COMMON_WEIGHT)
        pieces = corpus.uses.multiply(rarity) @ (corpus.vectors - self.background)
        return corpus.owners @ unit(pieces)

    def familiarity(
        self, corpus: Corpus, rows: Rows, subjects: Vectors, others: Vectors
    ) -> Vectors:
        """The share of a text's words that are known, times its likeness to a known subject.

        It is zero where its meaning passes 1 along any of the `others`, which point to subjects
        that the lessons lack.
        """
        terms = set(self.terms)
        known = np.array([corpus.stems[word] in terms for word in corpus.words], np.float32)
        likeness = (self.topics(corpus, rows) @ subjects.T).max(axis=1)
        likeness *= (unit(rows.meaning) @ others.T < 1).all(axis=1)
        found: Vectors = (rows.hardness_shares @ known) * likeness
        return found


def presence(documents: Iterable[Iterable[str]], names: Sequence[str]) -> Sparse:
    """A 1 where a document has a name."""
    column = {name: i for i, name in enumerate(names)}
    rows = [sorted({column[name] for name in each if name in column}) for each in documents]
    columns = np.array([i for row in rows for i in row], np.int64)
    ends = np.cumsum([0, *map(len, rows)])
    return Sparse(np.ones(len(columns), np.float32), columns, ends, (len(rows), len(names)))


def _pieces(words: list[str]) -> list[list[str]]:
    count = max(1, round(len(words) / _WORDS_IN_A_PIECE))
    kept = min(count, _MOST_PIECES)
    chosen = [(2 * i + 1) * count // (2 * kept) for i in range(kept)]
    return [words[i * len(words) // count : (i + 1) * len(words) // count] for i in chosen]


@lru_cache(maxsize=1)
def _encoder(name: str) -> TransformerEncoder:
    return TransformerEncoder.load(name)


def _hardness(words: list[str], encoder: TransformerEncoder) -> Vectors:
    """Log frequency rank, letters and subwords. A tokenizer numbers its words by frequency."""
    parts = [ids[1:-1] for ids in encoder.tokens(words)]
    ranks = [min(ids[0], _RAREST) if len(ids) == 1 else _RAREST for ids in parts]
    rows = [
        (math.log(rank + 1), min(len(word), 15), min(len(ids), 4))
        for word, ids, rank in zip(words, parts, ranks, strict=True)
    ]
    return np.array(rows, np.float32).reshape(-1, 3)


def _means(matrix: Sparse) -> Sparse:
    return _divided(matrix, matrix.sum(axis=1))


def _divided(matrix: Sparse, by_row: Vectors) -> Sparse:
    return matrix.with_data(matrix.data / np.maximum(by_row, 1e-6).astype(np.float32)[matrix.rows])
