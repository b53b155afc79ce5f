"""An inverted index that matches a question with the texts of one section only.

A term is weighed by how rare it is within its section, since that is what tells a section's
passages apart. No score depends on which other sections are in the index.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from reread.arrays import Floats, Ints
from reread.linking.postings import Counts
from reread.sparse import spans

_ABSENT = 1.0  # the IDF of an asked term that the section lacks


class Terms(NamedTuple):
    """Occurrences of terms, each with its `owner`, a text or a question, and its weight."""

    term: Ints
    owner: Ints
    weight: Floats

    @classmethod
    def plain(cls, term: Ints, owner: Ints) -> "Terms":
        """Return terms that all weigh the same."""
        return cls(term, owner, np.ones(len(term), np.float32))

    @classmethod
    def joined(cls, parts: Sequence["Terms"]) -> "Terms":
        """Return the terms of all the parts, one part after another."""
        return cls(
            np.concatenate([part.term for part in parts]),
            np.concatenate([part.owner for part in parts]),
            np.concatenate([part.weight for part in parts]),
        )

    def of_each(self, owners: Ints) -> "Terms":
        """Return the terms of each of `owners` in turn, owned by their position in that list.

        The terms must be in order of their owners.
        """
        starts = np.searchsorted(self.owner, owners)
        lengths = np.searchsorted(self.owner, owners, "right") - starts
        kept = spans(starts, lengths)
        return Terms(self.term[kept], np.repeat(np.arange(len(owners)), lengths), self.weight[kept])


@dataclass(frozen=True)
class Grid:
    """A row for each question and section to look in, and in it a cell for each text there.

    Rows differ in length, so the cells of all rows lie in one flat array.
    """

    question: Ints
    section: Ints
    first_text: Ints
    """Where each section's texts begin, and at last where they all end."""

    @cached_property
    def lengths(self) -> Ints:
        """The number of cells in each row."""
        return np.diff(self.first_text)[self.section]

    @cached_property
    def starts(self) -> Ints:
        """Each row's first cell."""
        return np.cumsum(self.lengths) - self.lengths

    @cached_property
    def row(self) -> Ints:
        """Each cell's row."""
        return np.repeat(np.arange(len(self.section)), self.lengths)

    @cached_property
    def text(self) -> Ints:
        """Each cell's text."""
        return spans(self.first_text[self.section], self.lengths)

    def best(self, values: Floats) -> Floats:
        """Return for each cell the highest value in its row."""
        return np.maximum.reduceat(values, self.starts)[self.row]

    def softmax(self, scores: Floats) -> Floats:
        """Turn the scores of each row into probabilities."""
        odds = np.exp(scores - self.best(scores))
        probabilities: Floats = odds / np.add.reduceat(odds, self.starts)[self.row]
        return probabilities


class SectionIndex:
    """The terms of some sections' texts. `first_text` is as in `Grid`."""

    def __init__(self, held: Terms, first_text: Ints) -> None:
        sizes = np.diff(first_text)
        self._sections = len(sizes)
        section = np.repeat(np.arange(len(sizes)), sizes)[held.owner]
        self.keys, slot = np.unique(held.term * len(sizes) + section, return_inverse=True)
        self.counts = counts = Counts.of(slot, held.owner, int(first_text[-1]))
        weight = np.zeros(len(self.keys), np.float32)
        weight[slot] = held.weight
        filled = np.add.reduceat(counts.lengths > 0, first_text[:-1], dtype=np.int64)
        inverse_frequency = (filled[self.keys % len(sizes)] + 1) / (np.diff(counts.starts) - 0.25)
        self.weight = weight * np.log(inverse_frequency, dtype=np.float32)
        self.totals = _sums(counts.text, self.weight[counts.term], counts.size)
        self.norms = np.sqrt(_sums(counts.text, self.weight[counts.term] ** 2, counts.size))

    def match(self, asked: Terms, grid: Grid) -> "Match":
        """Look up the questions' terms. A repeated term counts once."""
        order = np.lexsort((asked.term, asked.owner))
        is_new = np.diff(asked.term[order], prepend=-1) | np.diff(asked.owner[order], prepend=-1)
        distinct = Terms(*(column[order[is_new != 0]] for column in asked))
        term, row, weight = distinct.of_each(grid.question)
        keys = term * self._sections + grid.section[row]
        slot = np.searchsorted(self.keys, keys)
        found = slot < len(self.keys)
        found[found] = self.keys[slot[found]] == keys[found]
        weight = weight * _ABSENT
        weight[found] = self.weight[slot[found]]
        starts = self.counts.starts[slot[found]]
        lengths = self.counts.starts[slot[found] + 1] - starts
        entries = spans(starts, lengths)
        to_cell = (grid.starts - grid.first_text[grid.section])[row[found]]
        return Match(
            index=self,
            grid=grid,
            asked=Terms(term, row, weight),
            entry=entries,
            cell=self.counts.text[entries] + np.repeat(to_cell, lengths),
            weight=np.repeat(weight[found], lengths),
        )


@dataclass(frozen=True)
class Match:
    """The terms that questions share with texts, from which each method gives a value by cell."""

    index: SectionIndex
    grid: Grid
    asked: Terms
    entry: Ints
    cell: Ints
    weight: Floats

    def coverage(self) -> Floats:
        """Return the share of the question's terms that the text holds."""
        return self._by_cell(self.weight) / (self._by_row(self.asked.weight) + 0.5)

    def repeated(self) -> Floats:
        """Return the coverage by terms that the text holds more than once."""
        repeats = 1 - 1 / self.index.counts.count[self.entry]
        return self._by_cell(self.weight * repeats) / (self._by_row(self.asked.weight) + 0.5)

    def introduced(self) -> Floats:
        """Return the coverage by terms that no earlier text of the section holds."""
        counts = self.index.counts
        is_first = self.entry == counts.starts[counts.term[self.entry]]
        return self._by_cell(self.weight * is_first) / (self._by_row(self.asked.weight) + 0.5)

    def named(self) -> Floats:
        """Return the share of the text's terms that the question holds."""
        totals: Floats = self.index.totals[self.grid.text]
        return self._by_cell(self.weight) / (totals + 0.5)

    def cosine(self) -> Floats:
        """Return the cosine of the two sets of weighted terms."""
        norms: Floats = np.sqrt(self._by_row(self.asked.weight**2))
        norms *= self.index.norms[self.grid.text]
        return self._by_cell(self.weight**2) / (norms + 0.5)

    def _by_cell(self, values: Floats) -> Floats:
        return _sums(self.cell, values, len(self.grid.row))

    def _by_row(self, values: Floats) -> Floats:
        return _sums(self.asked.owner, values, len(self.grid.section))[self.grid.row]


def _sums(groups: Ints, values: Floats, size: int) -> Floats:
    return np.bincount(groups, values, size).astype(np.float32)
