"""Questions from a table with a row for each."""

from reread.content import Bank, Place
from reread.errors import InputError
from reread.formats.banks.questions import Entry, build_bank
from reread.formats.columns import QUESTION_COLUMNS
from reread.formats.source import Source
from reread.formats.table import Table, read_table


def read_bank(source: Source) -> Bank:
    return bank_from_table(read_table(source.text, QUESTION_COLUMNS, source.path), source)


def bank_from_table(table: Table, source: Source) -> Bank:
    if len(table.columns["question"]) > 1:
        raise InputError(
            f"{source.path}, line {table.header.line}: more than one column holds the question. "
            "Rename or remove all but one."
        )
    entries = []
    for line, cells in table.rows:
        values = {
            column: [cells[i] if i < len(cells) else "" for i in positions]
            for column, positions in table.columns.items()
        }
        entries.append(Entry(values, Place(source.path.name, line)))
    bank = build_bank(entries, source.path.stem, source.path, "line")
    if not bank.exercises:
        raise InputError(f"{source.path} has a header but no questions. Add a row for each.")
    return bank
