"""What the fits of termhood and of shown prerequisites share: their labels, and their report."""

import csv
import random
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
from fit_prerequisites import fit, rows

from reread.concepts.ranker import CandidateSet, Ranker
from reread.concepts.stream import TokenStream, Zone
from reread.concepts.terms import Terms
from reread.content import Book
from reread.formats import read_book

RUN, SECTION_LENGTH = 16, 3_000  # sections, and characters


def labels_by_book(name):
    """The rows of a table of labels in this folder. `book` is a path under the data folder."""
    found = defaultdict(list)
    with Path(__file__).with_name(name).open(encoding="utf-8", newline="") as lines:
        for row in csv.DictReader(lines):
            found[row["book"]].append(row)
    return found


def book_at(data, name):
    """Read a book by its path, with any `#name` that picks it from a folder of several."""
    path, _, one = name.partition("#")
    plain = data / path / "book.md"
    return read_book(plain if plain.exists() else data / path, book=one or None)


def abridged(book):
    """Short books made of runs of a long one's sections, each cut to a school book's length.

    A section keeps the passages that first use its proposed terms, and others at random.
    """
    terms = Terms(CandidateSet(stream := TokenStream(book)), Ranker.shipped())
    draw, sections = random.Random(0), []
    for position, (section, proposed) in enumerate(
        zip(book.sections, terms.proposed(), strict=True)
    ):
        kept = set()
        for key, _ in proposed:
            found = stream.find(terms.candidates[key].words)
            found = found[(stream.section[found] == position) & (stream.zone[found] == Zone.PROSE)]
            kept.update(map(stream.passage_at, found[:1]))
        length = sum(len(p.text) for p in section.passages if p.id in kept)
        for passage in draw.sample(section.passages, len(section.passages)):
            if length < SECTION_LENGTH and passage.id not in kept:
                kept.add(passage.id)
                length += len(passage.text)
        sections.append(
            replace(section, passages=tuple(p for p in section.passages if p.id in kept))
        )
    for start in range(0, len(sections), RUN // 2):
        run = tuple(sections[start : start + RUN])
        ids = {section.id for section in run}
        glossary = tuple(term for term in book.glossary if term.section in ids)
        yield Book(book.title, run, stream.language, glossary=glossary)


VERSIONS = {"": lambda book: [book], "_short": abridged}
"""The books that each model is fitted on, by the ending of its name."""


def pooled(parts):
    """Join several pairs of columns and labels. Some may have no rows."""
    parts = [(columns, labels) for columns, labels in parts if len(labels)]
    names = parts[0][0] if parts else ()
    columns = {name: np.concatenate([part[name] for part, _ in parts]) for name in names}
    return columns, np.array([label for _, labels in parts for label in labels], bool)


def fit_and_report(parts, bar, strength):
    """Fit on every book's columns and labels, after measuring each book with itself left out."""
    parts = {book: part for book, part in parts.items() if len(part[1])}
    columns, labels = pooled(parts.values())
    books = np.repeat(list(parts), [len(own) for _, own in parts.values()])
    chances = np.zeros(len(labels))
    print("book, labelled, right before the bar, shown, right among the shown")
    for book in parts:
        own = books == book
        model = fit(rows(columns, ~own), labels[~own], strength)
        chances[own] = model.chances(rows(columns, own))
        print(book, _figures(labels[own], chances[own] >= bar))
    for each in sorted({0.4, 0.5, 0.6, 0.7, 0.8, 0.9, bar}):
        print(f"all, from {each}:", _figures(labels, chances >= each))
    return fit(columns, labels, strength)


def _figures(labels, shown):
    right = labels[shown].sum() / max(shown.sum(), 1)
    return f"{len(labels)} {labels.mean():.2f} {shown.mean():.2f} {right:.3f}"
