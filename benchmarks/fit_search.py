"""Fit the weights of search, and measure each book with weights that never saw it.

    python benchmarks/fit_search.py DATA/links [--write]

The searches are the terms of each book's glossary.csv, which search itself never sees. The right
section is the term's. The right paragraph is the one there that repeats most of its definition.
"""

import argparse
import json
from pathlib import Path

import numpy as np
from conditional_logit import Choices, fit
from fit_excerpts import case_of, fit_signals, save

from reread.content import Passage, Section, Term
from reread.evaluation.links import LabelledBook
from reread.linking.passages import ALWAYS
from reread.linking.search import WEIGHTS_FILE, BookSearch, is_candidate
from reread.text.words import Analyser

BOOKS = ["physics", "sociology", "fisica-es", "psychologia-pl"]
CANDIDATES = 250
LEAST_REPEATED = 0.6  # of a definition's words
SHOWING = "method stem repeated introduced pairs heading term length short opens_section position"
SHOWING += " asks problem part_of_problem solution objectives summary set_apart"


class Searches:
    """A book's glossary terms, with the signals of the passages that are likeliest for each."""

    def __init__(self, folder: Path) -> None:
        book = LabelledBook.read(folder).book
        self.search = search = BookSearch(book)
        positions = {section.id: number for number, section in enumerate(search.layout.sections)}
        self.terms = [term for term in book.glossary if term.section in positions]
        self.sections = [positions[term.section] for term in self.terms]
        self.paragraphs = [
            defining(term, search.layout.sections[section], search.analyser)
            for term, section in zip(self.terms, self.sections, strict=True)
        ]
        self.signals = [search.signals(term.name) for term in self.terms]
        self.names = [name for name in next(filter(None, self.signals)) if name != "marked"]

    def choices(self) -> list[Choices]:
        """Return one set of choices among sections, and one among the right section's passages."""
        layout, of_section, of_passage = self.search.layout, [], []
        for signals, section, paragraph in self._found():
            kept = np.flatnonzero(is_candidate(signals))
            rough = 3 * (signals["mentioned"] + signals["coverage"]) + signals["linker"] / 2
            kept = kept[np.argsort(-rough[kept], kind="stable")[:CANDIDATES]]
            inputs = np.column_stack([signals[name][kept] for name in self.names])
            is_inside = layout.section_of[kept] == section
            is_defining = np.array([layout.passages[i] is paragraph for i in kept])
            of_section += [(inputs, is_inside)] * bool(is_inside.any())
            of_passage += [(inputs[is_inside], is_defining[is_inside])] * bool(is_defining.any())
        return [
            Choices(
                np.vstack([inputs for inputs, _ in rows]),
                np.concatenate([is_right for _, is_right in rows]),
                np.array([len(is_right) for _, is_right in rows]),
                weight,
            )
            for rows, weight in ((of_section, 1.0), (of_passage, 0.5))
        ]

    def first_sections(self) -> float:
        """Return the share of all the terms whose first hit is in their own section."""
        hits = sum(
            self.search.sections(self.search.scores(signals), 1) == [section]
            for signals, section, _ in self._found()
        )
        return hits / len(self.terms)

    def in_own_sections(self):
        """Return a case for choosing what to show, of the terms whose paragraph is known."""
        asked, right = [], []
        rows = zip(self.terms, self.signals, self.sections, self.paragraphs, strict=True)
        for term, signals, section, paragraph in rows:
            if signals and paragraph:
                asked.append(self.search.asked(term.name, self.search.scores(signals), [section]))
                right.append([paragraph])
        return case_of(self.search.chooser, asked, right)

    def _found(self):
        rows = zip(self.signals, self.sections, self.paragraphs, strict=True)
        return [row for row in rows if row[0]]


def defining(term: Term, section: Section, analyser: Analyser) -> Passage | None:
    """Return the first paragraph of a section that repeats most of a term and its definition."""

    def stems(text: str) -> set[str]:
        words = [word for word in analyser.words(text) if word not in analyser.function_words]
        return set(analyser.stems(words))

    wanted = stems(f"{term.name} {term.definition}")
    shares = {p: len(wanted & stems(p.text)) / len(wanted) for p in section.passages if not p.role}
    best = max(shares, key=shares.get, default=None)
    return best if best and shares[best] >= LEAST_REPEATED else None


def fit_search(books: list[Searches], choices: dict[Searches, list[Choices]]) -> dict[str, float]:
    names = books[0].names
    parts = [part for book in books for part in choices[book]]
    found = fit(parts, np.ones(len(names)), np.zeros(len(names)))
    return dict(zip(names, found.round(3).tolist(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()
    books = {name: Searches(arguments.folder / name) for name in BOOKS}
    choices = {book: book.choices() for book in books.values()}
    for book in books.values():
        book.search.weights = fit_search([other for other in choices if other is not book], choices)
    cases = {name: book.in_own_sections() for name, book in books.items()}
    columns = [(ALWAYS, name) for name in SHOWING.split()]
    print(f"{'':16} terms  first section  its paragraph, given the section")
    for name, book in books.items():
        case = cases[name]
        case.chooser.weights = fit_signals([cases[n] for n in cases if n != name], columns)
        chosen = zip(case.chooser.choose(case.asked), case.right, strict=True)
        paragraph = np.mean([choice.passage in right for (choice,), right in chosen])
        print(f"{name:16} {len(book.terms):5} {book.first_sections():14.3f} {paragraph:14.3f}")
    if arguments.write:
        weights = fit_search(list(books.values()), choices)
        WEIGHTS_FILE.write_text(json.dumps(weights, indent=1) + "\n", encoding="utf-8")
        save("search", fit_signals(list(cases.values()), columns))


if __name__ == "__main__":
    main()
