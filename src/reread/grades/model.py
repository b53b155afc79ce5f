"""A fitted model, and what it says of a text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from reread.errors import InputError
from reread.grades.borrowing import OTHER_SUBJECT, TOO_SHORT, Judged, borrowed
from reread.grades.features import Corpus, Features, Rows
from reread.grades.formulations import REGRESSION, decide
from reread.grades.regions import Region, find_region, known_region, own_region
from reread.progress import Progress, silent
from reread.sparse import Sparse
from reread.text.encoders import Vectors
from reread.text.language import NAMES, other_language

_CONCEPTS = 5
_TEXTS_AT_ONCE = 2_000


class WordEffect(NamedTuple):
    """How many years a word added to the estimate, or took from it."""

    word: str
    years: float


@dataclass(frozen=True, slots=True)
class Estimate:
    """The age that a text suits, with an 80% range; or None, and the `reason`.

    `ages` are all those at which it is taught, from a model that learnt sets of grades.
    """

    age: float | None = None
    low: float | None = None
    high: float | None = None
    reason: str = ""
    concepts: tuple[WordEffect, ...] = ()
    ages: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class RegionModel:
    """One region's ridge regression from features to age, and the `ages` that it has seen.

    The first column of `weights` and `bias` gives the age. Any others score each of `ages`,
    which joins a lesson's set at `bar`. The range reaches `margin` years to each side. With
    another `method` than regression, the columns are the log-odds of that formulation's classes.
    """

    region: Region
    ages: list[int]
    weights: Vectors
    bias: Vectors
    margin: float
    bar: float
    method: str = REGRESSION

    def scores(self, rows: Rows) -> Vectors:
        dense = rows.dense
        on_dense, on_terms = np.split(self.weights, [dense.shape[1]])
        found: Vectors = dense @ on_dense + rows.terms @ on_terms + self.bias
        return found

    def estimate(self, scores: Vectors, concepts: tuple[WordEffect, ...]) -> Estimate:
        youngest, oldest = float(self.ages[0]), float(self.ages[-1])
        if self.method != REGRESSION:
            chosen = decide(self.method, scores, self.ages, self.region)
            middle = float(chosen[len(chosen) // 2])
            least = max(min(chosen[0], middle - self.margin), youngest)
            most = min(max(chosen[-1], middle + self.margin), oldest)
            return Estimate(middle, least, most, ages=tuple(chosen))
        age = min(max(float(scores[0]), youngest), oldest)
        low, high = max(age - self.margin, youngest), min(age + self.margin, oldest)
        ages = [self.ages[i] for i in np.flatnonzero(scores[1:] >= self.bar)]
        if len(ages) < 2:
            return Estimate(age, low, high, concepts=concepts)
        nearest = float(min(ages, key=lambda each: abs(each - age)))
        return Estimate(nearest, min(low, nearest), max(high, nearest), "", concepts, tuple(ages))


@dataclass(frozen=True, slots=True)
class GradeModel:
    """Curricula, the largest first, over one set of features.

    It judges no text under `least_words`, or less like its `subjects` than `least_familiarity`.
    """

    language: str
    features: Features
    curricula: list[RegionModel]
    subjects: Vectors
    other_subjects: Vectors
    least_words: int
    least_familiarity: float

    def choose(self, region: str | None) -> tuple[RegionModel, Region]:
        """The curriculum to judge by, and the region in whose grades to answer."""
        if not region:
            return self.curricula[0], self.curricula[0].region
        for each in self.curricula:
            if each.region.code.casefold() == own_region(region).code.casefold():
                return each, each.region
        convertible = [each for each in self.curricula if known_region(each.region.code)]
        if convertible and (known_region(region) or len(self.curricula) == 1):
            return convertible[0], find_region(region)
        codes = ", ".join(each.region.code or "no named region" for each in self.curricula)
        raise InputError(
            f"The model can't give grades for {region!r}: it learnt those of {codes}. Leave out "
            "--region, or train it with the code of its lessons' region, such as --region SE."
        )

    def estimate(
        self,
        texts: Sequence[str],
        region: str | None = None,
        progress: Progress = silent,
        *,
        books: Sequence[str] = (),
    ) -> list[Estimate]:
        """An estimate for each text, whatever texts stand beside it.

        With `books`, which names each text's book or is empty for it, sections borrow from theirs.
        """
        curriculum, _ = self.choose(region)
        judged, concepts = [], []
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            part = texts[start : start + _TEXTS_AT_ONCE]
            corpus = Corpus.of(part, self.language, progress if len(part) == len(texts) else silent)
            rows = self.features.rows(corpus)
            familiarity = self.features.familiarity(
                corpus, rows, self.subjects, self.other_subjects
            )
            concepts += self._concepts(corpus, rows, curriculum.weights[:, 0])
            for i, scores in enumerate(curriculum.scores(rows)):
                reason = self._doubt(part[i], corpus.lengths[i], familiarity[i])
                judged.append(Judged(scores, corpus.lengths[i], reason))
            progress("Reading lessons", len(judged), len(texts))
        for book in set(books) - {""}:
            places = [i for i, name in enumerate(books) if name == book]
            sections = borrowed([judged[i] for i in places], curriculum.margin)
            for i, section in zip(places, sections, strict=True):
                concepts[i] = () if judged[i].reason else concepts[i]
                judged[i] = section
        return [
            Estimate(reason=each.reason) if each.reason else curriculum.estimate(each.scores, words)
            for each, words in zip(judged, concepts, strict=True)
        ]

    def _doubt(self, text: str, length: int, familiarity: float) -> str:
        if length < self.least_words:
            return f"{TOO_SHORT}: it has {length} of the {self.least_words} words needed"
        # A list of terms has few function words, so its language can be mistaken.
        if familiarity < 0.4 and (language := other_language(text, self.language)):
            return f"its language is {_name(language)}; the model knows {_name(self.language)}"
        if familiarity < self.least_familiarity:
            return OTHER_SUBJECT
        return ""

    def _concepts(
        self, corpus: Corpus, rows: Rows, weights: Vectors
    ) -> list[tuple[WordEffect, ...]]:
        """Each text's weightiest content words, by their own terms in its score."""
        meaning, hardness = self.features.of_words(corpus)
        on_meaning, on_hardness, on_terms = np.split(
            weights, np.cumsum([meaning.shape[1], hardness.shape[1]])
        )
        by_meaning = rows.meaning_shares.multiply(meaning @ on_meaning)
        by_word = by_meaning + rows.hardness_shares.multiply(hardness @ on_hardness)
        by_term = rows.terms.multiply(on_terms)
        found = []
        for i in range(len(corpus.lengths)):
            terms = dict(_entries(by_term, i, self.features.terms))
            effects: dict[str, WordEffect] = {}
            for word, years in sorted(_entries(by_word, i, corpus.words)):
                stem = corpus.stems[word]
                first, so_far = effects.get(stem, (word, terms.get(stem, 0.0)))
                effects[stem] = WordEffect(first, so_far + years)
            found.append(tuple(sorted(effects.values(), key=lambda e: -abs(e.years))[:_CONCEPTS]))
        return found


def _entries(matrix: Sparse, row: int, names: list[str]) -> Iterable[tuple[str, float]]:
    columns, values = matrix.row(row)
    return zip([names[i] for i in columns], values.tolist(), strict=True)


def _name(language: str) -> str:
    return NAMES[language].title() if language in NAMES else repr(language)
