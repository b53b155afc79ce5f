"""Compare a question's formulas, code and wording with a section's, to find the closest example.

Notation is compared by the n-grams of its shape. A practice question mostly repeats its worked
example with other numbers, so those are also aligned, by their longest common subsequence.
"""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from reread.arrays import Floats, Ints
from reread.formats.markup.tex import MATHS
from reread.linking import notation
from reread.linking.notation import Notation
from reread.linking.passage_terms import TermReader
from reread.linking.section_index import Grid, SectionIndex, Terms

_LONGEST = 400  # tokens or characters that are aligned
_LONGEST_NGRAM = 4
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_WORD = re.compile(r"\w+")
_SIGNALS = ("like_shape", "same_shape", "same_text", "like_wording", "wording_held")


class NotationIndex:
    """The formulas or the code of some sections, which are read only if a question has any.

    `read` gives a passage's from its position. `first_text` is as in `Grid`.
    """

    def __init__(
        self, read: Callable[[int], Notation], first_text: Ints, reader: TermReader
    ) -> None:
        self._read = read
        self._first_text = first_text
        self._reader = reader
        self._terms: dict[int, Terms] = {}

    def likeness(self, asked: Sequence[Notation], grid: Grid) -> Floats:
        """Return for each cell the cosine of the two shapes' n-grams."""
        has_any = np.array([bool(found.shape) for found in asked])
        sections = np.unique(grid.section[has_any[grid.question]]).tolist()
        if not sections:
            return np.zeros(len(grid.row), np.float32)
        held = [self._terms_of(section) for section in sections]
        index = SectionIndex(Terms.joined(held), self._first_text)
        shapes = self._reader.ngrams([found.shape for found in asked], _LONGEST_NGRAM)
        return index.match(shapes, grid).cosine()

    def _terms_of(self, section: int) -> Terms:
        if section not in self._terms:
            start, end = self._first_text[section : section + 2].tolist()
            shapes = [self._read(position).shape for position in range(start, end)]
            terms = self._reader.ngrams(shapes, _LONGEST_NGRAM)
            self._terms[section] = terms._replace(owner=terms.owner + start)
        return self._terms[section]


class _Problem(NamedTuple):
    """A question or an example's problem in three forms, each a sequence to be aligned."""

    shape: list[str]
    """Its formulas, with numbers and variables abstracted but powers kept."""
    wording: list[str]
    """Its words, with one sign for each number or formula."""
    text: str


def _problem(text: str, formulas: Notation) -> _Problem:
    tokens = formulas.tokens[:_LONGEST]
    shape = [
        token if before == "^" and kind != notation.VARIABLE else kind
        for before, token, kind in zip(["", *tokens], tokens, formulas.shape, strict=False)
    ]
    wording = _WORD.findall(_NUMBER.sub("0", MATHS.sub(" 0 ", text.casefold())))
    return _Problem(shape, wording[:_LONGEST], text[:_LONGEST])


def likeness(question: str, problem: str) -> float:
    """Tell from 0 to 1 how well two problems align, in their wording and their formulas' shape."""
    from rapidfuzz.distance import Indel

    one, other = (_problem(text, notation.formulas(text)) for text in (question, problem))
    wording = Indel.normalized_similarity(one.wording, other.wording)
    if not (one.shape and other.shape):
        return wording
    return (wording + Indel.normalized_similarity(one.shape, other.shape)) / 2


class ProblemIndex:
    """The problems of some sections. `texts` has one for each passage, empty where it has none."""

    def __init__(self, texts: Sequence[str], first_text: Ints, reader: TermReader) -> None:
        self._reader = reader
        self._first_text = first_text
        self._is_problem = np.array([bool(text) for text in texts])
        blank = _Problem([], [], "")
        self._problems = [
            _problem(text, notation.formulas(text)) if text else blank for text in texts
        ]

    @cached_property
    def _wordings(self) -> SectionIndex:
        return SectionIndex(self._terms(self._problems), self._first_text)

    def signals(
        self, stems: Sequence[str], formulas: Sequence[Notation], grid: Grid
    ) -> dict[str, Floats]:
        """Return each measure of likeness for each cell. It is 0 where there is no problem."""
        cells = np.flatnonzero(self._is_problem[grid.text])
        if not len(cells):
            return dict.fromkeys(_SIGNALS, np.zeros(len(grid.row), np.float32))
        from rapidfuzz.distance import Indel
        from rapidfuzz.process import cpdist

        asked = list(map(_problem, stems, formulas))
        questions = [asked[i] for i in grid.question[grid.row[cells]].tolist()]
        problems = [self._problems[i] for i in grid.text[cells].tolist()]

        def aligned(form: str) -> Floats:
            ones, others = ([getattr(p, form) for p in side] for side in (questions, problems))
            values = np.zeros(len(grid.row), np.float32)
            values[cells] = cpdist(ones, others, scorer=Indel.normalized_similarity)
            values[cells] *= np.array([bool(one) for one in ones], bool)
            return values

        shape = aligned("shape")
        return {
            "like_shape": shape,
            "same_shape": shape**4,
            "same_text": aligned("text") ** 4,
            "like_wording": aligned("wording"),
            "wording_held": self._wordings.match(self._terms(asked), grid).coverage(),
        }

    def _terms(self, problems: Sequence[_Problem]) -> Terms:
        return self._reader.ngrams([problem.wording for problem in problems], 2)
