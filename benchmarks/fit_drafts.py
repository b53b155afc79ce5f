"""Fit the models that rank drafted questions, and score them with each book left out.

    python benchmarks/fit_drafts.py DATA/links [--save]

draft_labels.csv holds model-made labels. A `stem` is named by a hash of its words and key, and is
0 if it is poor, 1 if it is sound with good choices, and 2 if its answer can also be typed. A
`choice` is named by a hash of its section and two terms, and is 1 if the second is a good wrong
choice for the first. A `draft` is named by a hash of its form, words and key, and is 1 if it is
usable as it stands. A label whose stem the drafter does not write is left out.

The models of whole drafts weigh what the others say, and those have seen every book, so their AUC
is a little too good.
"""

import argparse
import csv
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

import reread
from reread.drafting.candidates import FORMS, Candidates
from reread.drafting.gaps import KINDS
from reread.drafting.models import WEIGHTS, Logistic

LABELS = Path(__file__).with_name("draft_labels.csv")
PENALTIES = {"stem": 0.012, "typed": 0.03, "choice": 0.05, "draft": 0.004}  # scikit-learn's C
OWN_SHARE = 0.7
"""The scale of each kind's own weights beside those that all kinds share (Daumé, 2007)."""

SUMMARIES = {"sound": 8, "exact": 5, "likeness": 4, "least likeness": 4}
"""The scale of the features that other models give, which need less of a penalty."""

Labels = Mapping[tuple[str, str], int]


class Example(NamedTuple):
    book: str
    kind: str
    features: dict[str, float]
    label: int


Fitter = Callable[[Sequence[Example]], dict[str, Logistic]]


def digest(*parts: object) -> str:
    return sha256("\n".join(map(str, parts)).encode()).hexdigest()[:8]


def stems(book: str, candidates: Candidates, labels: Labels) -> Iterator[Example]:
    seen = set()
    for gaps in candidates.gaps.values():
        for gap in gaps:
            name = digest(gap.stem, gap.answer.lower())
            if ("stem", name) in labels and name not in seen:
                seen.add(name)
                features = {k: float(v[0]) for k, v in candidates.features.of([gap]).items()}
                yield Example(book, gap.kind, features, labels["stem", name])


def choices(book: str, candidates: Candidates, labels: Labels) -> Iterator[Example]:
    keys = {name[:8] for kind, name in labels if kind == "choice"}
    for section, gaps in candidates.gaps.items():
        for key, gap in {gap.term.key: gap for gap in gaps}.items():
            if (prefix := digest(section, key)) not in keys:
                continue
            terms, columns = candidates.distractors.features(gap)
            for row, term in enumerate(terms):
                label = labels.get(("choice", prefix + digest(term.key)))
                if label is not None:
                    features = {name: float(column[row]) for name, column in columns.items()}
                    yield Example(book, "choice", features, label)


def drafts(book: str, candidates: Candidates, labels: Labels) -> Iterator[Example]:
    for section in sorted(candidates.gaps):
        found, columns = candidates.described(section)
        for row, one in enumerate(found):
            label = labels.get(("draft", digest(one.form, one.question, one.right[0].lower())))
            if label is not None:
                features = {name: float(column[row]) for name, column in columns.items()}
                yield Example(book, one.form, features, label)


def fit(
    examples: Sequence[Example], least: int, penalty: float, kinds: Sequence[str]
) -> list[Logistic]:
    """Fit a model for each of `kinds`, or one for all, of a label's being at least `least`."""
    names = list(examples[0].features)
    table = np.array([[example.features[name] for name in names] for example in examples])
    mean, scale = table.mean(axis=0), np.maximum(table.std(axis=0), 0.1)
    scale /= [SUMMARIES.get(name, 1) for name in names]
    shared = (table - mean) / scale
    own = [OWN_SHARE * shared * [[e.kind == kind] for e in examples] for kind in kinds]
    model = LogisticRegression(C=penalty, max_iter=500)
    model.fit(np.hstack([shared, *own]), [example.label >= least for example in examples])
    common, *extras = model.coef_.reshape(len(kinds) + 1, -1)
    fitted = []
    for kind, extra in zip(kinds or [None], extras or [0], strict=True):
        means = table[[kind in (None, example.kind) for example in examples]].mean(axis=0)
        weights = (common + OWN_SHARE * extra) / scale
        intercept = round(float(model.intercept_[0] - weights @ mean), 3)
        fitted.append(Logistic(intercept, named(names, weights), named(names, means)))
    return fitted


def named(names: Sequence[str], values: np.ndarray) -> dict[str, float]:
    return dict(zip(names, values.round(3).tolist(), strict=True))


def examples_for(model: str, examples: Sequence[Example]) -> list[Example]:
    if model == "typed":
        return [e for e in examples if e.kind in ("definition", "use") and e.label]
    return [e for e in examples if e.kind == model or (model == "stem" and e.kind in KINDS)]


def fit_parts(examples: Sequence[Example]) -> dict[str, Logistic]:
    by_kind = fit(examples_for("stem", examples), 1, PENALTIES["stem"], KINDS)
    [typed] = fit(examples_for("typed", examples), 2, PENALTIES["typed"], ())
    [choice] = fit(examples_for("choice", examples), 1, PENALTIES["choice"], ())
    return dict(zip(KINDS, by_kind, strict=True)) | {"typed": typed, "choice": choice}


def fit_forms(examples: Sequence[Example]) -> dict[str, Logistic]:
    return dict(zip(FORMS, fit(examples, 1, PENALTIES["draft"], FORMS), strict=True))


def report(examples: Sequence[Example], book: str, fit_models: Fitter) -> None:
    """Print each model's AUC on a book that it was not fitted on."""
    models = fit_models([example for example in examples if example.book != book])
    scores = []
    for name, model in models.items():
        held = [example for example in examples_for(name, examples) if example.book == book]
        truth = [example.label >= 1 + (name == "typed") for example in held]
        if len(held) >= 50:
            columns = {k: np.array([e.features[k] for e in held]) for k in model.weights}
            scores.append(f"{name} {roc_auc_score(truth, model.chances(columns)):.2f}")
    if scores:
        print(f"{book:20}{', '.join(scores)}")


def read_labels() -> dict[str, dict[tuple[str, str], int]]:
    labels: dict[str, dict[tuple[str, str], int]] = {}
    with LABELS.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            labels.setdefault(row["book"], {})[row["of"], row["hash"]] = int(row["label"])
    return labels


def save(models: Mapping[str, Logistic]) -> None:
    plain = {name: asdict(model) for name, model in models.items()}
    WEIGHTS.write_text(json.dumps(plain) + "\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("links", type=Path)
    parser.add_argument("--save", action="store_true")
    arguments = parser.parse_args()
    labels, books = read_labels(), {}
    parts: list[Example] = []
    for book, own in labels.items():
        books[book] = Candidates(reread.read_book(arguments.links / book / "book.md"), None, {})
        parts += [*stems(book, books[book], own), *choices(book, books[book], own)]
    models = fit_parts(parts)
    wholes: list[Example] = []
    for book, candidates in books.items():
        candidates.models = models
        wholes += drafts(book, candidates, labels[book])
    for examples, fit_models in ((parts, fit_parts), (wholes, fit_forms)):
        print(f"{len(examples)} labelled examples. AUC with the book left out:")
        for book in labels:
            report(examples, book, fit_models)
    if arguments.save:
        save(models | fit_forms(wholes))


if __name__ == "__main__":
    main()
