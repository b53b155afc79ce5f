"""Fit the ranker of outside reading, and measure it on each book with that book left out.

    python benchmarks/reading_fit.py DATA WORK [--save] [--unlabelled N]

reading_labels.csv says for pairs of a section and a reading whether the reading is worth
assigning. It is model-labelled. WORK keeps the libraries and each book's signals between runs:
delete its .pickle files when the signals or the concepts change.
"""

import argparse
import csv
import gzip
import json
import pickle
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from reread import library
from reread.concepts import find_concepts
from reread.evaluation.reading import judge, read_labels
from reread.formats import read_book
from reread.recommend.outside import matching, scoring
from reread.recommend.outside.comparison import Comparison
from reread.recommend.outside.signals import meaning_signals, word_signals
from reread.stats import calibration_error
from reread.text.encoders.names import load_encoder

LABELS = Path(__file__).with_name("reading_labels.csv")
WITH_NAMED_LABELS = ("sociology", "physics")
MEANING = ("meaning", "nearest", "topic")
FOR_LESSONS = (
    "other_words",
    "best_part",
    "below_best_section",
    "below_best_candidate",
    "above_other_sections",
    "concept",
    "titles",
    "title_words_used",
    "concepts_covered",
    "meaning",
)


class Case(NamedTuple):
    """A book beside a library, with the signals and the labels of the labelled pairs."""

    pairs: Comparison
    signals: dict
    labelled: dict
    places: tuple
    worth: np.ndarray


def sources_of(name, data, work):
    wikipedia = sorted((data / "library").glob("*.jsonl.gz"))
    if name == "wikipedia":
        return wikipedia
    if name == "siyavula":
        return [data / "grades" / "siyavula-south-africa.jsonl"]
    if name != "schools":
        return [data / "links" / name / "book.md"]
    with gzip.open(wikipedia[0], "rt", encoding="utf-8") as lines:
        without_links = [json.dumps(json.loads(line) | {"links": []}) for line in lines]
    (work / "schools.jsonl").write_text("\n".join(without_links), encoding="utf-8")
    return [work / "schools.jsonl"]


def compared(book_name, library_name, data, work):
    """Give a book beside a library, and their signals from words."""
    kept = work / f"{book_name}-{library_name}.pickle"
    if not kept.exists():
        if not (work / library_name).exists():
            library.add(work / library_name, *sources_of(library_name, data, work))
        book = read_book(data / "links" / book_name / "book.md")
        with library.Library.open(work / library_name) as shelf:
            pairs = Comparison(book, find_concepts(book), shelf)
        kept.write_bytes(pickle.dumps((pairs, word_signals(pairs))))
    return pickle.loads(kept.read_bytes())


def item_name(item):
    return item.id.partition("/")[2]


def read_cases(data, work, encoder):
    labels = defaultdict(dict)
    with LABELS.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            labels[row["book"], row["library"]][row["section"], row["item"]] = int(row["worth"])
    cases = {}
    for names, own in labels.items():
        pairs, signals = compared(*names, data, work)
        rows = {section.id: row for row, section in enumerate(pairs.book.sections)}
        columns = {item_name(item): column for column, item in enumerate(pairs.articles)}
        known = [(rows[s], columns[i], worth) for (s, i), worth in own.items() if i in columns]
        *places, worth = np.array(known).T
        both = signals | meaning_signals(pairs, encoder, np.unique(places[1]))
        labelled = {name: values[*places] for name, values in both.items()}
        cases[names] = Case(pairs, signals, labelled, tuple(places), worth)
    return cases


def logistic(cases, names):
    inputs = np.concatenate([np.stack([c.labelled[name] for name in names], 1) for c in cases])
    mean, scale = inputs.mean(axis=0), inputs.std(axis=0)
    outcomes = np.concatenate([case.worth for case in cases])
    model = LogisticRegression(C=0.1).fit((inputs - mean) / scale, outcomes)
    weights = model.coef_[0] / scale
    found = dict(zip(names, weights, strict=True))
    found["bias"] = model.intercept_[0] - weights @ mean
    return {name: round(float(weight), 3) for name, weight in found.items()}


def fit(cases):
    lessons = [case for case in cases if case.pairs.is_lesson.any()]
    articles = [case for case in cases if not case.pairs.is_lesson.any()]

    def model(without):
        return scoring.Model(
            logistic(articles, [name for name in cases[0].labelled if name not in without]),
            logistic(lessons, [name for name in FOR_LESSONS if name not in without]),
        )

    return scoring.Ranker(model(without=MEANING), model(without=()))


def family(book):
    """The two algebra books share much text, so they are left out together."""
    return "algebra" if "algebra" in book else book


def top_five(pairs, matches):
    items = {item.id: item for item in pairs.articles}
    return {name: [items[fit.article] for fit in own[:5]] for name, own in matches.fits.items()}


def titles(lists):
    return {name: [item.title for item in own] for name, own in lists.items()}


def report(cases, rankers, encoder, data, work, unlabelled):
    """Print the figures of one method. Each book is ranked by weights fitted without it."""
    named, relevant, filled = [], [], []
    chances_of, worth_of, offered_of = defaultdict(list), defaultdict(list), defaultdict(list)
    for (book, shelf), case in cases.items():
        pairs, ranker = case.pairs, rankers[family(book)]
        chances = ranker.chances(pairs, case.signals, encoder)
        lists = top_five(pairs, matching.match(pairs, case.signals, chances))
        kind = "lessons" if pairs.is_lesson.any() else "articles"
        chances_of[kind] += chances[case.places].tolist()
        worth_of[kind] += case.worth.tolist()
        labels = {
            (pairs.book.sections[row].id, pairs.articles[column].id): worth
            for row, column, worth in zip(*case.places, case.worth, strict=True)
        }
        offered = [(name, item.id) for name, own in lists.items() for item in own]
        offered_of[kind] += [labels[pair] for pair in offered if pair in labels]
        for pair in [pair for pair in offered if pair not in labels][:unlabelled]:
            print("unlabelled:", book, shelf, *pair)
        if shelf == "wikipedia" and book in WITH_NAMED_LABELS:
            right = read_labels(data / "links" / book / "reading.csv")
            named += judge(titles(lists), right).named
            pairs, signals = compared(book, "schools", data, work)
            matches = matching.match(pairs, signals, ranker.chances(pairs, signals, encoder))
            relevant += judge(titles(top_five(pairs, matches)), right).relevant
        if shelf == "wikipedia":
            filled += [len(own) for own in lists.values()]
    for kind, offered in offered_of.items():
        error = calibration_error(chances_of[kind], worth_of[kind])
        print(f"  {kind}: {np.mean(offered):.3f} of {len(offered)} worth it, ECE {error:.3f}")
    print(f"  named {np.mean(named):.3f} of {len(named)} sections")
    print(f"  relevant {np.mean(relevant):.3f} of {len(relevant)} filled places")
    print(f"  {np.mean(np.array(filled) > 0):.3f} of {len(filled)} sections get an article")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--save", action="store_true", help="ship the fit on all books")
    parser.add_argument("--unlabelled", type=int, default=0, help="print this many for each book")
    arguments = parser.parse_args()
    data, work, encoder = arguments.data, arguments.work, load_encoder()
    work.mkdir(exist_ok=True)
    cases = read_cases(data, work, encoder)
    if arguments.save:
        ranker = fit(list(cases.values()))
        stored = {name: model._asdict() for name, model in ranker._asdict().items()}
        scoring.WEIGHTS.write_text(json.dumps(stored, indent=1) + "\n")
    rankers = {
        left_out: fit([case for (book, _), case in cases.items() if family(book) != left_out])
        for left_out in {family(book) for book, _ in cases}
    }
    for method, used in (("default", encoder), ("lexical", None)):
        print(f"{method}:")
        report(cases, rankers, used, data, work, arguments.unlabelled)


if __name__ == "__main__":
    main()
