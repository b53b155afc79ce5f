"""A study's results as plain rows, for its CSV files, its page and the terminal."""

from collections.abc import Sequence
from itertools import groupby

from reread.evaluation.links import accuracy_by_kind
from reread.evaluation.study import Run, compare, sweep

Rows = list[dict[str, object]]

MISS_COLUMNS = ("book", "method", "exercise", "question", "right", "rank", "found")


def accuracy_rows(runs: Sequence[Run]) -> Rows:
    rows: Rows = []
    for run in runs:
        for kind, result in accuracy_by_kind(run.outcomes).items():
            figures: dict[str, float | None] = {"questions": result.questions}
            for name in ("recall_1", "recall_3", "mrr"):
                one = getattr(result, name)
                figures |= {name: one.value, f"{name}_low": one.low, f"{name}_high": one.high}
            for name in ("calibration_error", "not_in_book", "paragraph"):
                figures[name] = getattr(result, name)
            rounded = {name: value and round(value, 4) for name, value in figures.items()}
            rows.append({**_names(run), "kind": kind, **rounded})
    return rows


def miss_rows(runs: Sequence[Run]) -> Rows:
    rows: Rows = []
    for run in runs:
        labels = {section.id: section.label for section in run.labelled.book.sections}
        rows += [
            _names(run)
            | {
                "exercise": miss.exercise.id,
                "question": miss.exercise.text,
                "right": labels[miss.label.section],
                "rank": miss.rank or None,
                "found": " | ".join(labels[link.section] for link in miss.links),
            }
            for miss in run.outcomes
            if not miss.within(3)
        ]
    return rows


def study_tables(runs: Sequence[Run], language: str | None) -> dict[str, Rows]:
    """Every table by its file's name. Each book's runs must stand together."""
    books = [list(own) for _, own in groupby(runs, lambda run: id(run.labelled))]
    fused = {
        (id(run.labelled), run.system.models): run
        for run in runs
        if run.system.method.startswith("interpolate")
    }
    return {
        "accuracy": accuracy_rows(runs),
        "significance": [row for own in books for row in compare(own)],
        "alpha": [row for r in fused.values() for row in sweep(r.labelled, r.system, language)],
        "cost": [
            _names(run) | {"seconds": round(run.seconds, 2), "megabytes": round(run.megabytes)}
            for run in runs
            if run.seconds is not None and run.megabytes is not None
        ],
        "misses": miss_rows(runs),
    }


def _names(run: Run) -> dict[str, object]:
    return {"book": run.labelled.name, "method": run.system.name}
