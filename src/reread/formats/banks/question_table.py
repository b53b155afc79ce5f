"""Questions from a table with a row for each: CSV, or every tab of a workbook."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from reread.content import Bank, Place, Skipped
from reread.errors import InputError
from reread.formats.banks.choices import by_label
from reread.formats.banks.displayed import Cells, displayed_cells
from reread.formats.banks.questions import QuestionRow, build_bank, pooled
from reread.formats.io.source import Source
from reread.formats.tables.columns import QUESTION_COLUMNS, Columns
from reread.formats.tables.sheets import Sheet, read_tables
from reread.formats.tables.table import Table
from reread.messages import Message


def read_with_columns(path: Path, named: Mapping[str, str]) -> Bank:
    """Read a table of questions, with `named` giving the header of any unusual column."""
    return read_bank(Source(path), named)


def read_bank(source: Source, named: Mapping[str, str] | None = None) -> Bank:
    tables = read_tables(source, _Named(named) if named else QUESTION_COLUMNS)
    tabs = [(sheet, table) for sheet, table in tables if table]
    shown = displayed_cells(source)
    banks = []
    for sheet, table in tabs:
        entries = list(_entries(sheet, table, shown, is_category=len(tabs) > 1))
        banks.append(build_bank(entries, sheet.name, sheet.where, "line"))
    for column, header in (named or {}).items():
        wanted = {column, "choice"} if column == "choices" else {column}
        if not any(wanted & table.columns.keys() for _, table in tabs):
            raise InputError(
                Message(
                    "{file} has no column named {header!r}. Check the spelling.",
                    file=source.path,
                    header=header,
                )
            )
    if not any(banks):
        raise InputError(
            Message("{file} has a header but no questions. Add a row for each.", file=source.path)
        )
    skipped = [
        Skipped(
            Message("the tab {name!r}", name=sheet.name),
            Message("it has no column of questions"),
            Place(sheet.file),
        )
        for sheet, table in tables
        if not table
    ]
    return replace(
        banks[0],
        name=source.path.stem,
        exercises=pooled(banks),
        skipped=(*(item for bank in banks for item in bank.skipped), *skipped),
        images={name: data for bank in banks for name, data in bank.images.items()},
    )


class _Named(Columns):
    """The usual names, and ahead of them the user's own. Several are joined by commas."""

    def __init__(self, named: Mapping[str, str]) -> None:
        self.required = QUESTION_COLUMNS.required
        self._own = {header.strip().casefold(): column for column, header in named.items()}
        for header in (
            named.get("choices", "").split(",") if "," in named.get("choices", "") else ()
        ):
            self._own[header.strip().casefold()] = "choice"
        self._taken = {*named, *(("choice",) if "choices" in named else ())}

    def match(self, header: str) -> tuple[str, int] | None:
        if column := self._own.get(header.strip().casefold()):
            return column, 0
        usual = QUESTION_COLUMNS.match(header)
        return None if usual and usual[0] in self._taken else usual


def _entries(
    sheet: Sheet, table: Table, shown: Cells, *, is_category: bool
) -> Iterator[QuestionRow]:
    if len(table.columns["question"]) > 1:
        raise InputError(
            Message(
                "{file}, line {line}: more than one column holds the question. Rename or remove "
                "all but one.",
                file=sheet.where,
                line=table.header.line,
            )
        )
    default = {"category": [sheet.name]} if is_category else {}
    is_kahoot = any("choose at least one" in header for header in table.header.cells)
    for line, cells in table.rows:
        values = {
            column: [cells[i] if i < len(cells) else "" for i in positions]
            for column, positions in table.columns.items()
        }
        if is_kahoot and not any(map(any, values.values())):  # the template numbers its empty rows
            continue
        stored = values.get("choice", [])
        for column in {"question", "choice", "distractor", "answer"} & values.keys():
            cells_there = zip(table.columns[column], values[column], strict=True)
            values[column] = [shown.get((sheet.name, line, i), cell) for i, cell in cells_there]
        answers = values.get("answer", [])
        if is_kahoot:
            values["answer"] = _by_position(" ".join(answers), values.get("choice", []))
        elif shown and stored:
            values["answer"] = [_as_shown(answer, stored, values["choice"]) for answer in answers]
        yield QuestionRow(default | values, Place(sheet.file, line))


def _by_position(answer: str, choices: list[str]) -> list[str]:
    """Spell out Kahoot's key, which gives positions even where the choices are numbers."""
    return list(by_label(", ".join(re.findall(r"\d", answer)), choices)) or [answer]


def _as_shown(answer: str, stored: list[str], shown: list[str]) -> str:
    """Write an answer that has a choice's value as that choice shows, unless it is a position."""
    is_position = answer in map(str, range(len(stored) + 1))
    return shown[stored.index(answer)] if answer in stored and not is_position else answer
