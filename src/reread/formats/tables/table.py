"""Tables as people save them: any delimiter, title rows above the header, empty rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from reread import limits
from reread.errors import InputError
from reread.formats.markup.tex import tidy
from reread.formats.tables.columns import Columns

_DELIMITERS = ",;\t|"
TOP_ROWS = 30
_TOP_CHARACTERS = 20_000
_WIDE_CHARACTERS = 100_000
_QUOTED = re.compile(r' *"(?:[^"]|"")*"')
_UNSEEN = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\xad\u200b\u200e\u200f\u2060]")
_GUARD = re.compile(r"'(?:[\t\n]|\s*[=+\-@])")


class Row(NamedTuple):
    line: int
    cells: list[str]

    def at(self, position: int | None) -> str:
        """A cell on one line, or "" where the row is too short or there is no such column."""
        if position is None or position >= len(self.cells):
            return ""
        cell = self.cells[position]
        if cell.isdigit():
            return cell
        return " ".join(tidy(cell if cell.isprintable() else _UNSEEN.sub("", cell)).split())


class Table(NamedTuple):
    """The rows below a header, and the positions of each named column."""

    header: Row
    columns: dict[str, list[int]]
    rows: list[Row]


def is_table(text: str, columns: Columns) -> bool:
    """Whether text is a table rather than prose, with or without the header that is wanted."""
    top = text[:_TOP_CHARACTERS]
    if re.match(r"\s*(#{1,6} .*\n\s*\n[^,;\t]*\n|---\n)", top):
        return False
    for delimiter in _DELIMITERS[:-1]:
        rows = _top_rows(top, delimiter)
        widths = {len(row.cells) for row in rows[:-1] or rows}
        named = rows and all(len(cell) < 30 and cell[:1] != " " for cell in rows[0].cells)
        if named and len(rows) > 1 and len(widths) == 1 and widths != {1}:
            return True
    delimiter, header = _delimiter(top, columns)
    if header is None:
        return False
    above = "\n".join(top.split("\n")[: header.line - 1])
    if re.search(r"^(```|~~~|#{2,6} )", above, re.MULTILINE):
        return False
    if len(columns.locate(header.cells)) > 1:
        return not re.search(r"^[ |:]*-{3,}[-|: ]*$", top, re.MULTILINE) or delimiter != "|"
    return not re.search(r"^(#{1,6} |={3,}$|-{3,}$)", top, re.MULTILINE)


def read_table(text: str, columns: Columns, where: object) -> Table:
    """Split delimited text into rows, and find the header among them."""
    limits.ROWS.check(text.count("\n"), where)
    delimiter, _ = _delimiter(text[:_TOP_CHARACTERS], columns)
    table = find_table(split_rows(text, delimiter, where), columns, where)
    width = len(table.header.cells)
    for row in table.rows:
        if width == 1:  # with one column, no one quotes a comma
            row.cells[:] = [f"{delimiter} ".join(row.cells)]
        elif any(cell.strip() for cell in row.cells[width:]):
            raise too_wide(where, row, width, repr(delimiter))
    return table


def too_wide(where: object, row: Row, width: int, delimiter: str = "the delimiter") -> InputError:
    return InputError(
        f"{where}, line {row.line}: the row has {len(row.cells)} cells, but the header "
        f"has {width}. Put double quotes around any cell that holds {delimiter}."
    )


def find_table(rows: Iterable[Row], columns: Columns, where: object) -> Table:
    """The table in rows of cells from any source. A repeated header is no row of it."""
    filled = [row for row in rows if any(cell.strip() for cell in row.cells)]
    header = _header(filled[:TOP_ROWS], columns)
    if header is None:
        first = ", ".join(repr(cell[:30]) for cell in filled[0].cells[:8]) if filled else "nothing"
        raise InputError(
            f"{where} has no column named {columns.required!r}: its first row holds {first}. "
            "Add a header row, or rename the column."
        )
    below = [row for row in filled if row.line > header.line and row.cells != header.cells]
    return Table(header, columns.locate(header.cells), below)


def _header(rows: list[Row], columns: Columns) -> Row | None:
    """The first of the rows that name most columns, so that a title "Questions" loses."""
    best, most = None, 0
    for row in rows:
        found = columns.locate(row.cells)
        if columns.required in found and len(found) > most:
            best, most = row, len(found)
            if most > 1:
                break
    return best


def _delimiter(top: str, columns: Columns) -> tuple[str, Row | None]:
    """The delimiter under which the header names most columns, and that header."""
    options = []
    for delimiter in _DELIMITERS:
        rows = _top_rows(top, delimiter)
        header = _header(rows, columns)
        named = len(columns.locate(header.cells)) if header else 0
        width = len((header or rows[0]).cells) if rows else 0
        options.append(((named, width), delimiter, header))
    return max(options, key=lambda option: option[0])[1:]


def delimiter_of(text: str) -> str:
    """The delimiter that gives the most rows one width, where no header is known to go by."""

    def fit(delimiter: str) -> tuple[int, int]:
        rows = _top_rows(text[:_WIDE_CHARACTERS], delimiter)
        widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
        return max(((count, width) for width, count in widths.items()), default=(0, 0))

    declared = re.match(r'"?sep=([,;\t|])"?\n', text)  # Excel's hint
    return declared[1] if declared else max(_DELIMITERS, key=fit)


def split_rows(text: str, delimiter: str, where: object) -> Iterator[Row]:
    """The rows that hold anything, without the apostrophes that keep text from being formulas."""
    guarded = _GUARD.search(text)
    # Strict, since an unclosed quote would otherwise swallow every row below it.
    lines = map(_requoted, _lines(text)) if _has_bare_quotes(text, delimiter) else _lines(text)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            if "".join(cells).strip():
                if guarded:
                    cells = [cell[1:] if _GUARD.match(cell) else cell for cell in cells]
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{where}, line {line}: the row can't be read ({error}). A cell that starts with a "
            'double quote must end with one; write a quote inside it as "".'
        ) from None


def _has_bare_quotes(text: str, delimiter: str) -> bool:
    """Tab-separated exports such as DataShop's quote nothing, so a cell may start with a quote."""
    if delimiter != "\t" or '"' not in text:
        return False
    tabs = text.partition("\n")[0].count("\t")
    rows = (line for line in _lines(text) if line.strip())
    return all(tabs < 2 * row.count("\t") and row.rstrip().count("\t") <= tabs for row in rows)


def _requoted(line: str) -> str:
    if '"' not in line:
        return line
    cells = line.rstrip("\n").split("\t")
    return "\t".join(c if _QUOTED.fullmatch(c) else '"' + c.replace('"', '""') + '"' for c in cells)


def _top_rows(top: str, delimiter: str) -> list[Row]:
    reader = csv.reader(io.StringIO(top), delimiter=delimiter)
    rows = (Row(reader.line_num, cells) for cells in reader if any(cells))
    return list(islice(rows, TOP_ROWS))


def _lines(text: str) -> Iterator[str]:
    """A piece at a time, since StringIO copies its text at four bytes a character."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + _WIDE_CHARACTERS) + 1 or len(text)
        yield from io.StringIO(text[start:end])
        start = end
