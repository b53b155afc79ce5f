"""The right section for each question, from a table, to evaluate links against."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from reread.errors import InputError
from reread.formats.io.source import Source
from reread.formats.tables.columns import Columns
from reread.formats.tables.sheets import read_tables
from reread.formats.tables.table import at_line
from reread.messages import Message

_COLUMNS = Columns(
    {
        "id": ("id", "(exercise|question)(id)?"),
        "section": ("section|avsnitt|abschnitt",),
        "kind": ("kind|type",),
        "passage_start": ("passagestart",),
        "example": ("example",),
    },
    required="section",
)
_PASSAGE_COLUMNS = Columns(
    {"id": ("id", "(exercise|question)(id)?"), "passage_start": ("passagestart",)},
    required="passage_start",
)


@dataclass(frozen=True, slots=True)
class Label:
    """Where a question belongs. All but `section` may be unknown.

    `passage_start` is how the right paragraph begins, and `more_starts` how others that teach it
    do. `example` is the number of the worked example that it practises.
    """

    section: str
    kind: str = ""
    passage_start: str = ""
    example: str = ""
    more_starts: tuple[str, ...] = ()

    @property
    def teaching_starts(self) -> tuple[str, ...]:
        """How each paragraph that is known to teach the question begins."""
        return tuple(filter(None, (self.passage_start, *self.more_starts)))


def read_labels(path: Path) -> dict[str, Label]:
    """Return labels by question id."""
    labels: dict[str, Label] = {}
    for line, name, row in _rows(path, _COLUMNS):
        label = Label(**row, more_starts=())
        if label.section and labels.setdefault(name, label) != label:
            problem = Message("{name!r} has a second label. Keep only one.", name=name)
            raise InputError(at_line(path, line, problem))
    return labels


def with_passages(labels: Mapping[str, Label], path: Path) -> dict[str, Label]:
    """Add to labels a table with a row for each paragraph that teaches a question."""
    added = dict(labels)
    for _, name, row in _rows(path, _PASSAGE_COLUMNS):
        if label := added.get(name):
            added[name] = replace(label, more_starts=(*label.more_starts, row["passage_start"]))
    return added


def _rows(path: Path, columns: Columns) -> Iterator[tuple[int, str, dict[str, str]]]:
    """Yield each row's line, its question's id and its other cells."""
    table = next(table for _, table in read_tables(Source(path), columns) if table)
    if "id" not in table.columns:
        raise InputError(
            Message("{file} has no column named 'id'. Add one with the questions' ids.", file=path)
        )
    for cells in table.rows:
        row = {name: cells.at(i) for name, (i, *_) in table.columns.items()}
        yield cells.line, row.pop("id"), row
