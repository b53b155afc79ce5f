"""The right section for each question, from a table, to evaluate links against."""

from dataclasses import dataclass
from pathlib import Path

from reread.errors import InputError
from reread.formats.io.source import Source
from reread.formats.tables.columns import Columns
from reread.formats.tables.sheets import read_tables
from reread.messages import Message

_COLUMNS = Columns(
    {
        "id": ("id", "(exercise|question)(id)?"),
        "section": ("section|avsnitt|abschnitt",),
        "kind": ("kind|type",),
        "passage_start": ("passagestart",),
    },
    required="section",
)


@dataclass(frozen=True, slots=True)
class Label:
    """`passage_start` is how the right paragraph begins, where that is known."""

    section: str
    kind: str = ""
    passage_start: str = ""


def read_labels(path: Path) -> dict[str, Label]:
    """Read the labels, by their questions' ids."""
    sheet, table = next(
        (sheet, table) for sheet, table in read_tables(Source(path), _COLUMNS) if table
    )
    if "id" not in table.columns:
        raise InputError(
            Message("{file} has no column named 'id'. Add one with the questions' ids.", file=path)
        )
    labels: dict[str, Label] = {}
    for cells in table.rows:
        row = {name: cells.at(i) for name, (i, *_) in table.columns.items()}
        name = row.pop("id")
        if row["section"] and labels.setdefault(name, Label(**row)) != Label(**row):
            problem = Message("{name!r} has a second label. Keep only one.", name=name)
            raise sheet.error(cells.line, problem)
    return labels
