"""Fit the weights that choose a passage, and measure each book with weights that never saw it.

    python benchmarks/fit_excerpts.py DATA/links [--write]

The labels are each book's passages.csv, the `example` column of its answers.csv, and
excerpt_labels.csv beside this script. That holds 115 more model-labelled questions, which are
fitted on and never measured, and names each paragraph by a hash of its opening.
"""

import argparse
import csv
import json
from dataclasses import asdict, dataclass, replace
from hashlib import sha256
from pathlib import Path

import numpy as np
from conditional_logit import Choices, fit
from sklearn.linear_model import LogisticRegression

from reread import stats
from reread.content import Passage
from reread.evaluation.excerpts import opening, teaching
from reread.evaluation.links import LabelledBook, judge
from reread.linking import Linker
from reread.linking.passage_signals import Signals
from reread.linking.passages import (
    ALWAYS,
    WEIGHTS_FILE,
    Asked,
    PassageChooser,
    PassageWeights,
    confidence_inputs,
)

PROSE = ["sociology", "microbiology", "physics", "thinkcspy"]
MATHS = ["elementary-algebra", "prealgebra", "calculus-1"]
SHARE = dict.fromkeys(PROSE, 1.0) | dict.fromkeys(MATHS, 0.6) | {"xquad-en": 0.05}
FOLDS = [*([name] for name in PROSE), MATHS[:2], MATHS[2:]]
QUIZ_SIZE = 12
BY_TRAIT = {
    "calculation": "method length position asks numbers problem solution",
    "formula": "method stem repeated introduced before after formula_shape like_shape length "
    "position problem solution",
    "code": "method stem key listing",
}
"""The signals whose weight may shift with each trait of a question."""
PRIOR = {"objectives": -5.0, "term": 1.5, "heading": 1.0, "code_shape": 1.0, "set_apart": -0.5}
"""Where weights start from. These books have no objectives, and few terms in bold or tables."""
PENALTY, TRAIT_PENALTY = 0.1, 0.15


@dataclass
class Case:
    """A book's labelled questions, each asked of its own section."""

    chooser: PassageChooser
    asked: list[Asked]
    right: list[list[Passage]]
    signals: list[Signals]
    is_right: np.ndarray
    weight: float = 1.0
    is_example: bool = False


def case_of(chooser: PassageChooser, asked: list[Asked], right: list[list[Passage]]) -> Case:
    """Compute the signals, and mark the cells of the right passages."""
    signals, is_right, rights = [], [], iter(right)
    for _, index, batch in chooser.signals(asked):
        signals.append(batch)
        for section in batch.grid.section:
            ids = {passage.id for passage in next(rights)}
            is_right += [p.id in ids for p in index.layout.sections[section].passages]
    return Case(chooser, asked, right, signals, np.array(is_right))


def labelled_case(labelled: LabelledBook, linker: Linker) -> Case:
    with Path(__file__).with_name("excerpt_labels.csv").open(encoding="utf-8") as file:
        hashes = {row["id"]: row["paragraphs"].split() for row in csv.DictReader(file)}
    positions = {section.id: number for number, section in enumerate(linker.layout.sections)}
    right = {}
    for exercise in labelled.exercises:
        label = labelled.labels[exercise.id]
        section = linker.layout.sections[positions[label.section]]
        if exercise.id in hashes:
            right[exercise] = [p for p in section.passages if digest(p) in hashes[exercise.id]]
        elif label.example or label.teaching_starts:
            right[exercise] = teaching(section, label)
    exercises = [exercise for exercise, passages in right.items() if passages]
    asked = [
        linker.chooser.asked(exercise, [positions[labelled.labels[exercise.id].section]], row, None)
        for batch, evidence in linker.evidence(exercises)
        for exercise, row in zip(batch, evidence.passages, strict=True)
    ]
    case = case_of(linker.chooser, asked, [right[exercise] for exercise in exercises])
    return replace(case, weight=SHARE[labelled.name], is_example=labelled.name in MATHS)


def digest(passage: Passage) -> str:
    return sha256(opening(passage.text).encode()).hexdigest()[:8]


def choices_of(case: Case, columns: list[tuple[str, str]]) -> Choices:
    def column(signals: Signals, trait: str, name: str) -> np.ndarray:
        scale = 1 if trait == ALWAYS else signals.traits[trait][signals.grid.row]
        return signals.passages[name] * scale

    inputs = np.vstack([np.column_stack([column(s, *c) for c in columns]) for s in case.signals])
    lengths = np.concatenate([signals.grid.lengths for signals in case.signals])
    if not case.is_example:
        return Choices(inputs, case.is_right, lengths, case.weight, spread=0.5)
    problem = case.is_right & (inputs[:, columns.index((ALWAYS, "problem"))] > 0)
    has_problem = np.repeat(np.logical_or.reduceat(problem, np.cumsum(lengths) - lengths), lengths)
    return Choices(inputs, np.where(has_problem, problem, case.is_right), lengths, case.weight)


def fit_signals(cases: list[Case], columns: list[tuple[str, str]]) -> PassageWeights:
    penalty = [PENALTY if trait == ALWAYS else TRAIT_PENALTY for trait, _ in columns]
    prior = [PRIOR.get(name, 0) if trait == ALWAYS else 0 for trait, name in columns]
    found = fit([choices_of(case, columns) for case in cases], np.array(penalty), np.array(prior))
    signals: dict[str, dict[str, float]] = {}
    for (trait, name), weight in zip(columns, found.tolist(), strict=True):
        signals.setdefault(trait, {})[name] = round(weight, 3)
    return PassageWeights(signals, {})


def outcomes(case: Case, weights: PassageWeights) -> tuple[dict[str, np.ndarray], list[bool]]:
    """Return the inputs of each question's confidence, and whether its excerpt was right."""
    case.chooser.weights = weights
    chosen = iter(zip(case.chooser.choose(case.asked), case.asked, case.right, strict=True))
    inputs, hits = [], []
    for signals in case.signals:
        shown = []
        for own in np.split(weights.probabilities(signals), signals.grid.starts[1:]):
            (choice,), asked, right = next(chosen)
            passages = case.chooser.layout.sections[asked.sections[0]].passages
            shown.append(sum(own[passages.index(passage)] for passage in choice.excerpt))
            judged = [choice.passage] if case.is_example else choice.excerpt
            hits.append(any(passage in right for passage in judged))
        inputs.append(confidence_inputs(signals, np.array(shown)))
    return {name: np.concatenate([batch[name] for batch in inputs]) for name in inputs[0]}, hits


def fit_confidence(results: list[tuple[dict[str, np.ndarray], list[bool]]]) -> dict[str, float]:
    """Fit on excerpts that were chosen without their own book. Each book counts alike."""
    model = LogisticRegression(fit_intercept=False).fit(
        np.vstack([np.column_stack(list(inputs.values())) for inputs, _ in results]),
        np.concatenate([hits for _, hits in results]),
        np.concatenate([np.full(len(hits), 100 / len(hits)) for _, hits in results]),
    )
    return dict(zip(results[0][0], model.coef_[0].astype(float).round(3).tolist(), strict=True))


def measure(labelled: LabelledBook, linker: Linker, size: int | None) -> np.ndarray:
    """Return a row for each labelled question, with the columns that `main` names."""
    rows = []
    for outcome in judge(replace(labelled, quiz_size=size), linker):
        if outcome.teaches is not None:
            link = outcome.links[0]
            rows.append(
                (outcome.teaches, outcome.within(1), link.excerpt_confidence, link.is_doubtful)
            )
    return np.array(rows, float)


def save(name: str, weights: PassageWeights) -> None:
    saved = json.loads(WEIGHTS_FILE.read_bytes()) | {name: asdict(weights)}
    WEIGHTS_FILE.write_text(json.dumps(saved, indent=1) + "\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()
    books = {name: LabelledBook.read(arguments.folder / name) for name in SHARE}
    linkers = {name: Linker(labelled.book) for name, labelled in books.items()}
    cases = {name: labelled_case(books[name], linkers[name]) for name in books}
    columns = [(ALWAYS, name) for name in cases["physics"].signals[0].passages]
    columns += [(trait, name) for trait, names in BY_TRAIT.items() for name in names.split()]

    held_out, results = {}, {}
    for fold in FOLDS:
        weights = fit_signals([case for name, case in cases.items() if name not in fold], columns)
        held_out |= dict.fromkeys(fold, weights)
        results |= {name: outcomes(cases[name], weights) for name in fold}
    if arguments.write:
        weights = fit_signals(list(cases.values()), columns)
        save("questions", replace(weights, confidence=fit_confidence(list(results.values()))))

    print(f"{'':20} questions  in quizzes  its section  given that  whole book")
    pooled = []
    for fold in FOLDS:
        confidence = fit_confidence([own for name, own in results.items() if name not in fold])
        for name in fold:
            linkers[name].chooser.weights = replace(held_out[name], confidence=confidence)
            pooled.append(measure(books[name], linkers[name], QUIZ_SIZE))
            right, section = pooled[-1][:, :2].mean(axis=0)
            whole = measure(books[name], linkers[name], None)[:, 0].mean()
            figures = [right, section, right / section, whole]
            print(f"{name:20} {len(pooled[-1]):9}", *(f"{figure:11.3f}" for figure in figures))
    for title, parts in (("Paragraphs", pooled[: len(PROSE)]), ("Examples", pooled[len(PROSE) :])):
        right, _, confidence, doubtful = np.vstack(parts).T
        print(
            f"{title}: mean {np.mean([part[:, 0].mean() for part in parts]):.3f},",
            f"mean confidence {confidence.mean():.3f},",
            f"calibration error {stats.calibration_error(confidence, right):.3f};",
            f"{doubtful.mean():.0%} are doubtful, and right are {right[doubtful > 0].mean():.0%}",
            f"of those and {right[doubtful == 0].mean():.0%} of the rest",
        )


if __name__ == "__main__":
    main()
