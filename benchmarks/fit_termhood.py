"""Fit the judge of whether a phrase is something to teach, and measure it with each book left out.

    python benchmarks/fit_termhood.py DATA [--save]

termhood_labels.csv is model-labelled. It is a sample of the proposed terms of each book, drawn
with more of the doubtful ones, so its shares are lower than those of a whole book.
"""

import argparse
from pathlib import Path

import numpy as np
from labelled_books import VERSIONS, book_at, fit_and_report, labels_by_book, pooled

from reread.concepts.ranker import CandidateSet, Ranker
from reread.concepts.stream import TokenStream
from reread.concepts.termhood import TEACHABLE
from reread.concepts.terms import Terms


def described(book, labelled):
    """The columns and labels of the labelled terms that are still proposed."""
    stream = TokenStream(book)
    terms = Terms(CandidateSet(stream), Ranker.shipped())
    labels = {(r["section"], stream.normaliser.key(r["concept"])): r["teachable"] for r in labelled}
    known = [
        (proposal, labels[place] == "1")
        for (section, key), proposal in terms.guesses(terms.proposed()).items()
        if (place := (book.sections[section].id, key)) in labels
    ]
    if not known:
        return {}, []
    proposals, verdicts = zip(*known, strict=True)
    return terms.termhood.describe(proposals), np.array(verdicts)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--save", action="store_true", help="ship the fit on all books")
    arguments = parser.parse_args()
    labels = labels_by_book("termhood_labels.csv")
    books = {name: book_at(arguments.data, name) for name in labels}
    for suffix, versions in VERSIONS.items():
        print(f"termhood{suffix}")
        parts = {
            name: pooled(described(each, labels[name]) for each in versions(book))
            for name, book in books.items()
        }
        model = fit_and_report(parts, TEACHABLE[f"termhood{suffix}"], strength=0.05)
        if arguments.save:
            model.save(f"termhood{suffix}")


if __name__ == "__main__":
    main()
