"""The accuracy of links, and the misses, laid out for people."""

from statistics import fmean

from reread.cli.output import Output
from reread.cli.tables import table_text
from reread.evaluation.study import MISS_COLUMNS, Run, accuracy_rows, miss_rows
from reread.formats.io.saving import Record

_METRICS = {"recall_1": "Recall@1", "recall_3": "Recall@3", "mrr": "MRR"}


def show_accuracy(out: Output, runs: list[Run]) -> None:
    rows = accuracy_rows(runs)
    out.rows(list(rows[0]), rows, lambda width: _accuracy_tables(rows, width))


def show_misses(out: Output, runs: list[Run]) -> None:
    rows = miss_rows(runs)
    shown = MISS_COLUMNS[3:] if len(runs) == 1 else MISS_COLUMNS[:2] + MISS_COLUMNS[3:]
    out.rows(MISS_COLUMNS, rows, lambda width: table_text(shown, rows, width))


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
        excerpts = "".join(
            f"The excerpt is a labelled one for {figure(row['excerpt'])} in {row['book']}.\n"
            for row in books
            if row["excerpt"] is not None
        )
        tables.append(f"Method: {method}\n{table_text(list(shown[0]), shown, width)}{excerpts}")
    return "\n".join(tables)
