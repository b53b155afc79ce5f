"""Match a question's formulas or code to the book's by their shape."""

import re
from collections.abc import Sequence
from itertools import chain, groupby, repeat

import numpy as np

from reread.arrays import Floats
from reread.content import Passage
from reread.linking.evidence import Layout, Query
from reread.linking.language_model import DirichletLanguageModel
from reread.linking.notation import Notation, notation, without_notation
from reread.linking.postings import Counts, Postings
from reread.linking.term_weights import introduction
from reread.linking.vocabulary import Vocabulary, ngram_keys
from reread.text.tfidf import bm25_idf, tfidf
from reread.text.words import Analyser

SIGNALS = ("shape_likelihood", "shape_bm25", "shape_introduced", "symbols", "problem")
_SHAPE_NGRAM, _SYMBOL_NGRAM = 4, 2
_MU = 1500
_PROBLEM_PASSAGES = 2  # an example may have a title before its problem
_NUMBERED_LABEL = re.compile(r"[^\W\d_]+ \d+(?:\.\d+)*\b")  # "Example 3.4", in any language


class ShapeScorer:
    """Signals from n-grams of notation, in sections, passages and the problems of examples."""

    def __init__(self, layout: Layout, analyser: Analyser) -> None:
        self._layout = layout
        found = [notation(p.text, is_listing=p.kind == "code") for p in layout.passages]
        tokens = chain.from_iterable(own.tokens + own.shape for own in found)
        self._numbers = {token: number for number, token in enumerate(dict.fromkeys(tokens), 1)}
        shapes, symbols = self._count(found)
        in_sections = shapes.merged(layout.section_of, presence=True)
        self._likelihood = DirichletLanguageModel(in_sections, layout.chapter_of, _MU)
        self._bm25 = in_sections.bm25(k1=2)
        self._introduced = in_sections.weighted(introduction(in_sections))
        self._symbols = symbols.bm25()

        # A book that doesn't label its examples offers every passage with notation instead.
        problems = _problems(layout)
        if len(problems) < len(layout.sections):
            problems = [position for position, own in enumerate(found) if own.tokens]
        self._problem_sections, self._problem_starts = np.unique(
            layout.section_of[problems], return_index=True
        )
        self._vocabulary = Vocabulary(analyser)
        passages = [layout.passages[position] for position in problems]
        texts = ["" if passage.kind == "code" else passage.text for passage in passages]
        views = self._views(texts, self._count([found[p] for p in problems]), learn=True)
        self._problems = [_CosineIndex(counts) for counts in views]

    def score(self, queries: Sequence[Query]) -> dict[str, Floats]:
        """Return each of `SIGNALS`, with a row for each question and a column for each section."""
        shapes, symbols = self._count([query.notation for query in queries])
        problem = np.zeros((len(queries), len(self._layout.sections)), np.float32)
        if len(self._problem_sections):
            views = self._views([query.text for query in queries], (shapes, symbols))
            cosines = [index.score(v) for index, v in zip(self._problems, views, strict=True)]
            best = np.maximum.reduceat(np.mean(cosines, axis=0), self._problem_starts, axis=1)
            problem[:, self._problem_sections] = best
        return {
            "shape_likelihood": self._likelihood.score(shapes),
            "shape_bm25": self._bm25.score(shapes),
            "shape_introduced": self._introduced.score(shapes),
            "symbols": self._layout.best(self._symbols.score(symbols)),
            "problem": problem,
        }

    def _count(self, found: Sequence[Notation]) -> tuple[Counts, Counts]:
        """Count the n-grams of the shapes, and those of the symbols as written."""
        owners = np.repeat(np.arange(len(found)), [len(own.tokens) for own in found])

        def counted(rows: list[list[str]], longest: int) -> Counts:
            tokens = chain.from_iterable(rows)
            values = np.fromiter(map(self._numbers.get, tokens, repeat(-1)), np.int64)
            runs = [ngram_keys(values, owners, length) for length in range(1, longest + 1)]
            keys, texts = map(np.concatenate, zip(*runs, strict=True))
            return Counts.of(keys, texts, len(found))

        shapes = counted([own.shape for own in found], _SHAPE_NGRAM)
        return shapes, counted([own.tokens for own in found], _SYMBOL_NGRAM)

    def _views(
        self, texts: Sequence[str], counted: tuple[Counts, Counts], *, learn: bool = False
    ) -> list[Counts]:
        """Return what two problems may share: words, pairs of words, shapes and symbols."""
        words = self._vocabulary.read([without_notation(text) for text in texts], learn=learn)
        return [words.count(words.content), words.count(*words.pairs()), *counted]


class _CosineIndex:
    """The cosine of TF-IDF vectors in which a term counts once."""

    def __init__(self, counts: Counts) -> None:
        idf = bm25_idf(counts.document_frequency(), counts.size)
        self._texts: Postings = counts.weighted(tfidf(np.float32(1), idf, counts.text) * idf)
        self._squares = counts.by_term(idf**2)

    def score(self, asked: Counts) -> Floats:
        cosines: Floats = self._texts.score(asked) / np.sqrt(self._squares.score(asked) + 1)
        return cosines


def _problems(layout: Layout) -> list[int]:
    """Return the positions of the passages that open a numbered example."""

    def label(item: tuple[int, Passage]) -> str:
        return item[1].headings[-1] if item[1].headings else ""

    positions = set()
    for heading, items in groupby(enumerate(layout.passages), label):
        for offset, (position, passage) in enumerate(items):
            if offset < _PROBLEM_PASSAGES and _NUMBERED_LABEL.match(heading):
                positions.add(position)
            elif _NUMBERED_LABEL.fullmatch(passage.text):
                positions.update(range(position + 1, position + 1 + _PROBLEM_PASSAGES))
    return sorted(position for position in positions if position < len(layout.passages))
