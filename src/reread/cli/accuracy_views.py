"""The accuracy of links, and the misses, laid out for people."""

from statistics import fmean
from typing import NamedTuple

from reread.cli.output import Output
from reread.cli.tables import table_text
from reread.evaluation.links import LabelledBook, Outcome, accuracy_by_kind
from reread.formats.saving import Record

_METRICS = {"recall_1": "Recall@1", "recall_3": "Recall@3", "mrr": "MRR"}


class Run(NamedTuple):
    labelled: LabelledBook
    method: str
    outcomes: list[Outcome]


def show_accuracy(out: Output, runs: list[Run]) -> None:
    rows: list[dict[str, object]] = []
    for labelled, method, outcomes in runs:
        for kind, result in accuracy_by_kind(outcomes).items():
            row = {"book": labelled.name, "method": method, "kind": kind}
            figures = {"questions": result.questions}
            for name in _METRICS:
                one = getattr(result, name)
                figures |= {name: one.value, f"{name}_low": one.low, f"{name}_high": one.high}
            for name in ("calibration_error", "not_in_book", "paragraph"):
                figures[name] = getattr(result, name)
            rows.append(row | {k: None if v is None else round(v, 4) for k, v in figures.items()})
    out.rows(list(rows[0]), rows, lambda width: _accuracy_tables(rows, width))


def show_misses(out: Output, runs: list[Run]) -> None:
    rows: list[Record] = []
    for labelled, method, outcomes in runs:
        labels = {section.id: section.label for section in labelled.book.sections}
        rows += [
            {
                "book": labelled.name,
                "method": method,
                "exercise": miss.exercise.id,
                "question": miss.exercise.text,
                "right": labels[miss.label.section],
                "rank": miss.rank or None,
                "found": " | ".join(labels[link.section] for link in miss.links),
            }
            for miss in outcomes
            if not miss.within(3)
        ]
    columns = ["book", "method", "exercise", "question", "right", "rank", "found"]
    shown = columns[3:] if len(runs) == 1 else [*columns[:2], *columns[3:]]
    out.rows(columns, rows, lambda width: table_text(shown, rows, width))


def _accuracy_tables(rows: list[dict[str, object]], width: int) -> str:
    def figure(value: object) -> str:
        return f"{value:.3f}".removeprefix("0")

    tables = []
    for method in dict.fromkeys(row["method"] for row in rows):
        own = [row for row in rows if row["method"] == method]
        shown: list[Record] = [
            {"book": row["book"] if row["kind"] == "all" else f"· {row['kind']}"}
            | {"n": row["questions"]}
            | {
                title: "{} ({}–{})".format(*(figure(row[name + s]) for s in ("", "_low", "_high")))
                for name, title in _METRICS.items()
            }
            for row in own
        ]
        if len(books := [row for row in own if row["kind"] == "all"]) > 1:
            means = {t: figure(fmean(float(str(b[n])) for b in books)) for n, t in _METRICS.items()}
            shown.append({"book": "mean of books", "n": None} | means)
        tables.append(f"Method: {method}\n{table_text(list(shown[0]), shown, width)}")
    return "\n".join(tables)
