"""Fit the linker's weights, and measure each book with weights that never saw it.

    python benchmarks/fit_linker.py DATA/links [--write] [--method NAME]

DATA/links holds a folder for each book, as `reread evaluate links` reads them.
"""

import argparse
import json
import random
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from scipy.special import expit, log_softmax, softmax

from reread.evaluation.links import LabelledBook, accuracy, judge
from reread.linking import Linker
from reread.linking.evidence import Evidence
from reread.linking.weights import (
    WEIGHTS_FILE,
    Weights,
    comparable,
    first_inputs,
    match_inputs,
    ranking,
    trait_inputs,
)
from reread.text.encoders.models import default_model

METHODS = ["default", "neighbours", "lexical", "published", "bm25"]  # the rest borrow bm25's
TEXTBOOKS = ["microbiology", "sociology", "physics", "psychologia-pl", "fisica-es"]
SHARE = dict.fromkeys(TEXTBOOKS, 1.0) | {"swequad-sv": 0.6, "xquad-en": 0.3}
STRANGERS = {
    "microbiology": ["sociology", "physics", "xquad-en"],
    "sociology": ["physics", "microbiology", "xquad-en"],
    "physics": ["sociology", "microbiology"],
}
CANDIDATES = 24
FORGIVENESS = 0.4  # of wrong labels: authors often put a problem in a chapter's last section
STRANGER_SHARE = 0.32  # their weight beside a book's own questions, when fitting not-in-book
VERSIONS = {"whole": 1.0, "multilingual": 0.4, "excerpt": 0.15, "brief": 0.15}
EXCERPTS = (1, 1, 2, 3, 5)  # chapters; teachers bring parts of books too


@dataclass
class Case:
    """Evidence for one book's questions against one book. `right` is None for strangers."""

    books: set[str]
    evidence: Evidence
    right: np.ndarray | None
    share: float
    version: str


def halved(labelled: LabelledBook) -> LabelledBook:
    """Half the questions become the book's own placed exercises; the other half are linked."""
    placed = [replace(e, section=labelled.labels[e.id].section) for e in labelled.exercises[::2]]
    book = replace(labelled.book, exercises=tuple(placed))
    return replace(labelled, book=book, exercises=labelled.exercises[1::2])


def gather(linker: Linker, exercises: list) -> Evidence:
    batches = [evidence for _, evidence in linker.evidence(exercises)]
    parts = {
        part: {
            name: np.concatenate([getattr(batch, part)[name] for batch in batches])
            for name in getattr(batches[0], part)
        }
        for part in ("sections", "match", "traits")
    }
    return Evidence(np.empty((len(exercises), 0)), **parts)


def cases_of(name: str, books: dict[str, LabelledBook], method: str) -> list[Case]:
    labelled, draw = books[name], random.Random(name)
    versions = [("whole", labelled.book.sections)]
    for size in EXCERPTS if name in TEXTBOOKS else ():
        start = draw.randrange(1, len(labelled.book.chapters) - size)
        chapters = labelled.book.chapters[start : start + size]
        excerpt = [s for s in labelled.book.sections if s.chapter in chapters]
        versions.append(("excerpt", excerpt))
        if size >= 3:  # and short books, which say less on each subject
            brief = [replace(s, passages=s.passages[:4] + s.passages[-4:]) for s in excerpt]
            versions.append(("brief", brief[:12]))
    if name in STRANGERS and method in ("default", "neighbours", "published"):
        # Only English has strangers, so it stands in for the languages of the other model.
        versions.append(("multilingual", labelled.book.sections))
    cases = []
    for version, sections in versions:
        share, model = VERSIONS[version], default_model("sv") if version == "multilingual" else None
        book = replace(labelled.book, sections=tuple(sections))
        linker = Linker(book, method=method, model=model, weights=Weights({}, {}, {}, 0))
        index = {section.id: number for number, section in enumerate(linker.layout.sections)}
        own = [e for e in labelled.exercises if labelled.labels[e.id].section in index]
        right = np.array([index[labelled.labels[e.id].section] for e in own])
        cases.append(Case({name}, gather(linker, own), right, share * SHARE[name], version))
        for other in STRANGERS.get(name, ()):
            strangers = books[other].exercises
            strangers = draw.sample(strangers, min(500 if share > 0.3 else 150, len(strangers)))
            cases.append(Case({name, other}, gather(linker, strangers), None, share, version))
    return cases


def row_weights(cases: list[Case]) -> np.ndarray:
    """A book with many questions counts for more, but not in proportion."""
    sizes = [len(case.evidence.passages) for case in cases]
    weights = np.repeat([c.share / n**0.6 for c, n in zip(cases, sizes, strict=True)], sizes)
    return weights / weights.sum()


def matrix(inputs: list[dict[str, np.ndarray]]) -> np.ndarray:
    return np.concatenate([np.stack(list(named.values()), axis=-1) for named in inputs])


def by_name(names, values) -> dict[str, float]:
    return {name: round(float(value), 4) for name, value in zip(names, values, strict=True)}


def fit_signals(cases: list[Case]) -> dict[str, dict[str, float]]:
    """Softmax over each question's leading sections, with generalised cross-entropy."""
    blocks, targets = [], []
    for case in cases:
        signals = np.stack([comparable(s) for s in case.evidence.sections.values()], axis=-1)
        leading = np.argsort(-signals.sum(-1) - 3 * signals[..., 0], axis=1)[:, :CANDIDATES]
        blocks.append(np.take_along_axis(signals, leading[..., None], axis=1))
        targets.append(leading == case.right[:, None])
    x, y = np.concatenate(blocks), np.concatenate(targets)
    traits = matrix([trait_inputs(case.evidence) for case in cases])
    share = row_weights(cases) * y.any(axis=1)
    penalty = np.array([0.004] + [0.006] * (traits.shape[1] - 1))[:, None]

    def loss(flat):
        w = flat.reshape(traits.shape[1], -1)
        p = softmax((x @ (traits @ w)[:, :, None])[..., 0], axis=1)
        hit = (p * y).sum(axis=1) ** FORGIVENESS
        slope = traits.T @ (((p - y) * (share * hit)[:, None])[:, None] @ x)[:, 0]
        value = share @ (1 - hit) / FORGIVENESS + (penalty * w * w).sum()
        return value, (slope + 2 * penalty * w).ravel()

    found = minimize(loss, np.zeros(traits.shape[1] * x.shape[2]), jac=True, method="L-BFGS-B").x
    example = cases[0].evidence
    rows = zip(trait_inputs(example), found.reshape(traits.shape[1], -1), strict=True)
    return {trait: by_name(example.sections, row) for trait, row in rows}


def fit_logistic(inputs: list[dict], y: np.ndarray, share: np.ndarray, penalty: float) -> dict:
    """The first input is the constant. The others are penalised on a common scale."""
    x = matrix(inputs).astype(float)
    centre, scale = x.mean(axis=0), x.std(axis=0) + 1e-6
    centre[0], scale[0] = 0, 1
    x = (x - centre) / scale
    strength = np.append(0, np.full(x.shape[1] - 1, penalty))

    def loss(w):
        odds = x @ w
        value = share @ (np.logaddexp(0, odds) - y * odds) + strength @ w**2
        return value, x.T @ (share * (expit(odds) - y)) + 2 * strength * w

    w = minimize(loss, np.zeros(x.shape[1]), jac=True, method="L-BFGS-B").x / scale
    w[0] -= w @ centre
    return by_name(inputs[0], w)


def fit(cases: list[Case]) -> Weights:
    own = [case for case in cases if case.right is not None]
    strangers = [case for case in cases if case.right is None]
    weights = Weights(fit_signals([case for case in own if case.version == "whole"]), {}, {}, 0)

    shares = [row_weights(own), STRANGER_SHARE * row_weights(strangers)]
    in_book = fit_logistic(
        [match_inputs(case.evidence) for case in own + strangers],
        np.repeat([1, 0], [len(share) for share in shares]),
        np.concatenate(shares),
        penalty=0.003,
    )

    own = [case for case in own if case.version != "brief"]  # their right paragraph may be cut
    ranked = [ranking(weights.scores(case.evidence)) for case in own]
    hits = [order == case.right[:, None] for case, (order, _) in zip(own, ranked, strict=True)]
    first = fit_logistic(
        [first_inputs(c.evidence, scores) for c, (_, scores) in zip(own, ranked, strict=True)],
        np.concatenate([hit[:, 0] for hit in hits]),
        row_weights(own),
        penalty=0.001,
    )

    def tail_loss(sharpness):
        return -sum(
            log_softmax(sharpness * scores[:, 1:], axis=1)[hit[:, 1:]].sum()
            for (_, scores), hit in zip(ranked, hits, strict=True)
            if hit.shape[1] > 1
        )

    sharpness = minimize_scalar(tail_loss, bounds=(0.05, 3)).x
    return replace(
        weights,
        in_book=in_book if len(in_book) > 1 else {},
        first=first,
        sharpness=round(float(sharpness), 4),
    )


def report(books: dict[str, LabelledBook], cases: list[Case], method: str) -> None:
    print(f"\n{method}\n{'left out':16} R@1   R@3   MRR   calib. own not-in-book")
    means = []
    for name, labelled in books.items():
        weights = fit([case for case in cases if name not in case.books])
        linker = Linker(labelled.book, method=method, weights=weights)
        outcomes = judge(labelled, linker)
        a = accuracy(outcomes)
        figures = [a.recall_1.value, a.recall_3.value, a.mrr.value]
        line = f"{name:16}" + " ".join(f"{f:.3f}" for f in [*figures, a.calibration_error])
        linked = [outcome.within(1) for outcome in outcomes if outcome.links[0].status == "linked"]
        line += f"  {a.not_in_book:.3f}  linked {len(linked) / a.questions:.2f}"
        line += f", of which right {np.mean(linked):.2f}"
        if a.paragraph:
            line += f"  paragraph {a.paragraph:.3f}"
        for other in STRANGERS.get(name, ()):
            links = linker.link(books[other].exercises, top=1)
            line += f"  {other} {np.mean([link.status == 'not-in-book' for link in links]):.3f}"
        print(line, flush=True)
        means += [figures] * (name in TEXTBOOKS)
    print(f"{'mean of five':16}" + " ".join(f"{f:.3f}" for f in np.mean(means, axis=0)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--method", action="append", choices=METHODS)
    parser.add_argument("--write", action="store_true", help="save weights fitted on all books")
    arguments = parser.parse_args()
    whole = {name: LabelledBook.read(arguments.data / name) for name in SHARE}
    for method in arguments.method or METHODS:
        books = {n: halved(b) if method == "neighbours" else b for n, b in whole.items()}
        cases = [case for name in books for case in cases_of(name, books, method)]
        report(books, cases, method)
        if arguments.write:
            saved = json.loads(WEIGHTS_FILE.read_bytes()) | {method: asdict(fit(cases))}
            WEIGHTS_FILE.write_text(json.dumps(saved, indent=1) + "\n")


if __name__ == "__main__":
    main()
