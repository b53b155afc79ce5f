"""Fit the judges of which prerequisites to show, and measure them with each book left out.

    python benchmarks/fit_graph.py DATA [--save]

prerequisite_labels.csv is model-labelled. A row has a concept or a section, and an earlier concept
that a teacher would, or would not, say it builds on. The rows are a sample of each book's
candidates, drawn with more of the likely ones.
"""

import argparse
from pathlib import Path

import numpy as np
from labelled_books import VERSIONS, book_at, fit_and_report, labels_by_book, pooled

from reread.concepts import Prerequisites, TermNormaliser
from reread.concepts.evidence import Evidence
from reread.concepts.extraction import concepts_of
from reread.concepts.graph import SENSIBLE, chances_of
from reread.concepts.mlp import as_columns
from reread.concepts.ranker import CandidateSet, Ranker
from reread.concepts.stream import TokenStream
from reread.concepts.usage import Usages


class Labelled:
    """A book's candidate pairs, and the labels that some of them have."""

    def __init__(self, book, rows):
        candidate_set = CandidateSet(TokenStream(book))
        found = concepts_of(candidate_set, Ranker.shipped())
        self.evidence = Evidence(found, book, Prerequisites(Usages(candidate_set.surroundings)))
        self.concept_pairs = self.evidence.concept_pairs()
        key = TermNormaliser(found.language).key
        self.labels = {
            (row["section"] or key(row["concept"]), key(row["prerequisite"])): row["sensible"]
            for row in rows
        }

    def section_pairs(self, builds_on):
        return self.evidence.section_pairs(chances_of(self.concept_pairs, builds_on))

    def described(self, pairs):
        known = [pair for pair in pairs if pair in self.labels]
        labels = np.array([self.labels[pair] == "1" for pair in known])
        return as_columns([pairs[pair] for pair in known]), labels


def fit(books, suffix):
    """`books` holds the labelled versions of each book."""
    print("What a concept builds on")
    parts = {
        name: pooled(each.described(each.concept_pairs) for each in versions)
        for name, versions in books.items()
    }
    builds_on = fit_and_report(parts, SENSIBLE[f"builds_on{suffix}"], strength=0.1)
    print("What a section needs")
    parts = {
        name: pooled(each.described(each.section_pairs(builds_on)) for each in versions)
        for name, versions in books.items()
    }
    return builds_on, fit_and_report(parts, SENSIBLE[f"needs{suffix}"], strength=0.1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--save", action="store_true", help="ship the fit on all books")
    arguments = parser.parse_args()
    labels = labels_by_book("prerequisite_labels.csv")
    books = {name: book_at(arguments.data, name) for name in labels}
    for suffix, versions in VERSIONS.items():
        print("Abridged books" if suffix else "Whole books")
        builds_on, needs = fit(
            {
                name: [Labelled(each, labels[name]) for each in versions(book)]
                for name, book in books.items()
            },
            suffix,
        )
        if arguments.save:
            builds_on.save(f"builds_on{suffix}")
            needs.save(f"needs{suffix}")


if __name__ == "__main__":
    main()
