"""The published study's preparation of lessons, and its four kinds of features."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from reread.content import Resource
from reread.errors import InputError, needs_extra
from reread.grades.features import presence
from reread.grades.training import LEAST_WORDS
from reread.progress import Progress
from reread.text.encoders import Vectors
from reread.text.encoders.cache import encode
from reread.text.encoders.names import load_encoder
from reread.text.words import Analyser

_EQUATION = re.compile(
    r"\$\$[^$]*\$\$|\$[^$\s](?:[^$\n]*[^$\s])?\$|\\\(.{0,2000}?\\\)|\\\[.{0,2000}?\\\]"
    r"|\\begin\{(\w+\*?)\}.{0,2000}?\\end\{\1\}",
    re.DOTALL,
)
_MOST_COLUMNS = 1_000
_KEYWORDS = 20


class FeatureSet(Protocol):
    def fit(self, rows: list[int]) -> tuple[Vectors, list[str]]:
        """Features of every lesson, chosen from `rows` alone, with any names that they have."""


@dataclass(frozen=True, slots=True)
class Bags:
    """Each lesson's terms, one-hot or else weighted by TF-IDF. The commonest are kept."""

    terms: Sequence[Sequence[str]]
    weighted: bool = False

    def fit(self, rows: list[int]) -> tuple[Vectors, list[str]]:
        lessons = Counter(term for i in rows for term in sorted(set(self.terms[i])))
        names = [term for term, _ in lessons.most_common(_MOST_COLUMNS)] or [""]
        if not self.weighted:
            return presence(self.terms, names).toarray(), names
        from sklearn.feature_extraction.text import TfidfVectorizer

        tfidf = TfidfVectorizer(analyzer=list, vocabulary=names, dtype=np.float32)
        return tfidf.fit([self.terms[i] for i in rows]).transform(self.terms).toarray(), names


@dataclass(frozen=True, slots=True)
class Embeddings:
    vectors: Vectors

    def fit(self, rows: list[int]) -> tuple[Vectors, list[str]]:
        return self.vectors, []


def prepared(lessons: Sequence[Resource]) -> list[Resource]:
    """Without equations, and without lessons that are then under 25 words."""
    plain = [replace(lesson, text=_EQUATION.sub(" ", lesson.text)) for lesson in lessons]
    return [lesson for lesson in plain if len(lesson.text.split()) >= LEAST_WORDS]


def tfidf(texts: list[str], language: str, progress: Progress) -> FeatureSet:
    analyser = Analyser(language)
    skip = analyser.function_words
    words = [[w for w in analyser.words(t) if w.isalpha() and w not in skip] for t in texts]
    return Bags(words, weighted=True)


def embeddings(texts: list[str], language: str, progress: Progress) -> FeatureSet:
    encoder = load_encoder(language=language)
    return Embeddings(encode(encoder, texts, "passage", lambda _, *n: progress("Encoding", *n)))


def keywords(texts: list[str], language: str, progress: Progress) -> FeatureSet:
    try:
        from yake import KeywordExtractor
    except ImportError:
        raise InputError(needs_extra("Finding keywords", "yake")) from None
    extractor, found = KeywordExtractor(lan=language, n=2, top=_KEYWORDS), []
    for done, text in enumerate(texts):
        progress("Finding keywords", done, len(texts))
        found.append([keyword.lower() for keyword, _ in extractor.extract_keywords(text)])
    return Bags(found)
