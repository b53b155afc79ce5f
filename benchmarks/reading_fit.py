"""Fit the weights of outside reading, and measure them on a book that they weren't fitted on.

    python benchmarks/reading_fit.py DATA WORK [--save] [--lists N]

WORK keeps the two libraries between runs. The shipped key-term ranker has seen these books'
glossaries, from which the labels come, so each book's concepts come from a ranker without it.
"""

import argparse
import gzip
import json
import random
from pathlib import Path

import numpy as np
from fit_concepts import Labelled
from fit_concepts import fit as fit_ranker
from sklearn.linear_model import LogisticRegression

from reread import library
from reread.concepts import ConceptMap
from reread.concepts.extraction import concepts_of
from reread.evaluation.concepts import read_glossary
from reread.evaluation.reading import judge, read_labels
from reread.formats import read_book
from reread.recommend.outside import scoring
from reread.recommend.outside.matching import match
from reread.recommend.outside.signals import Signals
from reread.text.encoders.names import load_encoder

BOOKS = ("sociology", "physics")
RELATED = ("tfidf_cosine", "lead", "meaning", "nearest", "concept", "graph_support")


def libraries(data, work):
    """Both files, and the 2007 file alone without its links."""
    files = sorted((data / "library").glob("*.jsonl.gz"))
    bare = work / "schools.jsonl"
    if not bare.exists():
        with gzip.open(files[0], "rt", encoding="utf-8") as lines:
            bare.write_text(
                "".join(json.dumps(json.loads(x) | {"links": []}) + "\n" for x in lines)
            )
    for name, sources in (("both", files), ("schools", [bare])):
        if not (work / name).exists():
            library.add(work / name, *sources)
    return {name: library.Library.open(work / name) for name in ("both", "schools")}


def held_out_concepts(data, work):
    paths = {name: work / f"{name}-concepts.json" for name in BOOKS}
    if not all(path.exists() for path in paths.values()):
        labelled = {}
        for path in sorted(data.glob("links/*/glossary.csv")):
            book = read_book(path.with_name("book.md"))
            labelled[path.parent.name] = Labelled(book, read_glossary(path, book))
        for name, path in paths.items():
            ranker = fit_ranker([book for other, book in labelled.items() if other != name])
            path.write_text(json.dumps(concepts_of(labelled[name].candidate_set, ranker).to_json()))
    return {name: ConceptMap.from_json(json.loads(p.read_text())) for name, p in paths.items()}


def logistic(cases):
    """From signals, their columns, and the right titles for some sections."""
    inputs, outcomes = [], []
    for signals, columns, right in cases:
        titles = [article.title for article in signals.articles]
        plausible = (scoring.closeness(signals) > 0.7) | (signals.columns["mentioned"] > 0)
        for row, section in enumerate(signals.book.sections):
            if section.id in right:
                inputs.append(np.stack([c[row] for c in columns.values()], 1)[plausible[row]])
                outcomes.append(np.isin(titles, list(right[section.id]))[plausible[row]])
    inputs = np.concatenate(inputs)
    mean, scale = inputs.mean(axis=0), inputs.std(axis=0)
    model = LogisticRegression(C=0.1).fit((inputs - mean) / scale, np.concatenate(outcomes))
    weights = model.coef_[0] / scale
    found = dict(zip(columns, weights, strict=True)) | {
        "bias": model.intercept_[0] - weights @ mean
    }
    return {name: round(float(weight), 2) for name, weight in found.items()}


def fit(books, signals, labels):
    named = logistic(
        (s, s.columns, {k: v.named for k, v in labels[book].items() if v.named})
        for book in books
        for s in signals[book].values()
    )
    cases = []
    for book in books:
        own = signals[book]["schools"]
        graph_support = scoring.graph_support(own, scoring.logits(own.columns, named))
        columns = {
            k: v
            for k, v in (own.columns | {"graph_support": graph_support}).items()
            if k in RELATED
        }
        right = {k: v.named | v.related for k, v in labels[book].items() if len(v.related) >= 3}
        cases.append((own, columns, right))
    return scoring.Weights(named, logistic(cases))


def top_five(signals, weights):
    matches = match(signals, weights)
    return {
        s: [matches.articles[f.article].title for f in own[:5]] for s, own in matches.fits.items()
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--save", action="store_true", help="ship the fit on both books")
    parser.add_argument("--lists", type=int, default=0, help="print this many random lists")
    parser.add_argument("--method", choices=("default", "lexical"), help="only this one")
    arguments = parser.parse_args()
    data, work = arguments.data, arguments.work
    work.mkdir(exist_ok=True)
    shelves, concepts = libraries(data, work), held_out_concepts(data, work)
    books = {name: read_book(data / "links" / name / "book.md") for name in BOOKS}
    labels = {n: read_labels(data / "links" / n / "reading.csv") for n in BOOKS}
    shipped = json.loads(scoring.WEIGHTS.read_text())
    for method, encoder in (("default", load_encoder()), ("lexical", None)):
        if arguments.method not in (None, method):
            continue
        signals = {
            n: {k: Signals(books[n], concepts[n], v, encoder) for k, v in shelves.items()}
            for n in BOOKS
        }
        named, relevant, lists = [], [], []
        for name, other in (BOOKS, BOOKS[::-1]):
            weights = fit([other], signals, labels)
            both = top_five(signals[name]["both"], weights)
            named += judge(both, labels[name]).named
            relevant += judge(top_five(signals[name]["schools"], weights), labels[name]).relevant
            lists += [(s.label, both[s.id]) for s in books[name].sections]
        print(
            f"{method}: named {np.mean(named):.3f} of {len(named)}, relevant "
            f"{np.mean(relevant):.3f} of {len(relevant)}, "
            f"{np.mean([len(titles) for _, titles in lists]):.2f} in a list"
        )
        for label, titles in random.Random(0).sample(lists, arguments.lists):
            print(f"  {label}: {'; '.join(titles)}")
        shipped[method] = fit(BOOKS, signals, labels)._asdict()
    if arguments.save:
        scoring.WEIGHTS.write_text(json.dumps(shipped, indent=1) + "\n")


if __name__ == "__main__":
    main()
