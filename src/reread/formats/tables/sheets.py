"""Rows of text from any table file: CSV, or every tab of an XLSX, ODS or XLS workbook."""

import io
import re
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import cached_property
from itertools import islice
from weakref import WeakKeyDictionary

from reread import limits
from reread.errors import InputError
from reread.formats.io.source import Container, Source
from reread.formats.tables.columns import Columns
from reread.formats.tables.people import PERSON_COLUMNS
from reread.formats.tables.table import (
    TOP_ROWS,
    Row,
    Table,
    delimiter_of,
    find_table,
    split_rows,
    too_wide,
)
from reread.formats.tables.table import read_table as read_text_table
from reread.messages import Message

CONTAINERS: tuple[Container, ...] = ("text", "zip", "office")

_CELLS = limits.Limit(
    20_000_000,
    Message("cells in one tab"),
    Message("Clear stray cells far from the table, or save it as CSV."),
)
_ODS = b"application/vnd.oasis.opendocument.spreadsheet"
_Span = tuple[int, int, int]
"""A merged cell's first row, last row and column, counted from 0."""

_read: WeakKeyDictionary[Source, list["Sheet"]] = WeakKeyDictionary()


class Sheet:
    """One tab, or a whole CSV file. `where` names it in messages; `name` is empty for CSV."""

    def __init__(self, name: str, file: str, where: str, rows: Callable[[], Iterator[Row]]) -> None:
        self.name = name
        self.file = file
        self.where = where
        self.rows = rows

    @cached_property
    def top(self) -> list[Row]:
        """The first rows that hold anything: enough to find a header in."""
        return list(islice(self.rows(), TOP_ROWS))

    @property
    def first_row(self) -> str:
        """For a message about a missing header."""
        return "its first row holds " + ", ".join(repr(c[:30]) for c in self.top[0].cells[:8])

    def below(self, header: Row) -> Iterator[Row]:
        """The rows under a header, each at least as wide as it. A repeated header is none."""
        width = len(header.cells)
        for row in self.rows():
            line, cells = row
            if line <= header.line or cells == header.cells:
                continue
            if len(cells) < width:
                row = Row(line, cells + [""] * (width - len(cells)))
            elif len(cells) > width and "".join(cells[width:]).strip():
                if width > 1:
                    raise too_wide(self.where, row, width)
                row = Row(line, [", ".join(cells)])  # with one column, no one quotes a comma
            yield row


def is_workbook(source: Source) -> bool:
    if source.container == "office":
        return any(name.encode("utf-16-le") in source.data for name in ("Workbook", "Book\0"))
    if source.container != "zip":
        return False
    archive = source.archive
    is_ods = "mimetype" in archive and archive.read("mimetype").startswith(_ODS)
    return is_ods or "xl/workbook.xml" in archive or "xl/workbook.bin" in archive


def read_sheets(source: Source) -> list[Sheet]:
    """Each tab that holds anything, read once for a source however many formats ask."""
    if source not in _read:
        if source.container == "text":
            _read[source] = [_text_sheet(source)]
        elif is_workbook(source):
            _read[source] = _tabs(source)
        else:
            raise InputError(
                f"{source.path} is no table, or is locked with a password. "
                "Give one file, saved as CSV, XLSX or ODS."
            )
    sheets = [sheet for sheet in _read[source] if sheet.top]
    if not sheets:
        raise InputError(f"{source.path} is empty. Save or export it again.")
    return sheets


def read_tables(source: Source, columns: Columns) -> list[tuple[Sheet, Table | None]]:
    """Each tab with its table, or with None if it lacks the required column. One must have it."""
    sheets = read_sheets(source)
    if source.container == "text":
        return [(sheets[0], read_text_table(source.text, columns, source.path))]
    usable = [sheet for sheet in sheets if has_header(sheet, columns)] or sheets[:1]
    return [(s, find_table(s.rows(), columns, s.where) if s in usable else None) for s in sheets]


def has_header(sheet: Sheet, columns: Columns) -> bool:
    return any(columns.required in columns.locate(row.cells) for row in sheet.top)


def _text_sheet(source: Source) -> Sheet:
    text, where = source.text, str(source.path)
    limits.ROWS.check(text.count("\n"), where)
    delimiter = delimiter_of(text)
    return Sheet("", source.path.name, where, lambda: split_rows(text, delimiter, where))


def _tabs(source: Source) -> list[Sheet]:
    from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum

    ods = _survey(source) if source.container == "zip" else []
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(source.data))
        merges = source.container == "office" or "xl/workbook.xml" in source.archive
        grids = {}
        for index, tab in enumerate(book.sheets_metadata):
            if tab.typ == SheetTypeEnum.WorkSheet:
                sheet = book.get_sheet_by_name(tab.name, load_merged_cells=merges)
                ranges = sheet.merged_cell_ranges if merges else ()
                spans = [(top, bottom, left) for (top, left), (bottom, _) in ranges]
                spans += ods[index] if index < len(ods) else []
                grids[tab.name] = sheet.to_python(skip_empty_area=False), spans
    except PasswordError:
        raise InputError(f"{source.path} is locked with a password. Save it without one.") from None
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # a panic in Rust is no Exception
        raise InputError(f"{source.path} is cut short or damaged. Save it again.") from None
    sheets = []
    for name, (grid, spans) in grids.items():
        rows = [Row(i, [*map(_text, cells)]) for i, cells in enumerate(grid, 1)]
        _fill_merged(rows, spans)
        filled = [row for row in rows if "".join(row.cells).strip()]
        where = f"{source.path}, tab {name!r}"
        sheets.append(Sheet(name, source.path.name, where, filled.__iter__))
    return sheets


def _fill_merged(rows: list[Row], spans: list[_Span]) -> None:
    """A class or a name that is merged down several rows holds for each of them."""
    headers: dict[int, int] = {}
    for index, row in enumerate(rows[:TOP_ROWS] if spans else ()):
        named = {i: index for i, cell in enumerate(row.cells) if PERSON_COLUMNS.match(cell)}
        headers = named | headers
    for top, bottom, column in sorted(spans):
        below_header = headers.get(column, top) < top < len(rows)
        if below_header and not PERSON_COLUMNS.match(rows[top].cells[column]):
            for row in rows[top + 1 : bottom + 1]:
                if row.cells[column]:  # merges that overlap
                    break
                row.cells[column] = rows[top].cells[column] or " "


def _survey(source: Source) -> list[list[_Span]]:
    """Check each tab's size, and find an ODS file's merged cells, which its reader leaves out.

    A tab is held as a full grid, so one cell in the far corner would take all memory.
    """
    spans = []
    for name in source.archive.names:
        if name.startswith("xl/") and "sheet" in name and name.endswith(".xml"):
            xml = source.archive.read(name)
            columns = set(re.findall(rb"""\sr=["']([A-Za-z]{1,9})\d""", xml))
            lines = set(re.findall(rb"""\sr=["'][A-Za-z]*(\d{1,12})""", xml))
            width = max(map(_column_number, columns), default=1)
            _CELLS.check(width * max(map(int, lines), default=1), source.path)
        elif name == "content.xml":
            tabs = source.archive.read(name).split(b"<table:table ")[1:]
            spans = [_survey_ods(tab, source) for tab in tabs]
    return spans


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**i for i, letter in enumerate(reversed(letters.upper())))


def _survey_ods(tab: bytes, source: Source) -> list[_Span]:
    """The grid reaches to the last value. ODS writes a run of equal cells only once."""
    line = column = height = width = 0
    spans = []
    for kind, attributes in re.findall(rb"<table:(?:covered-)?table-(row|cell)\b([^<>]*)", tab):
        repeated = re.search(rb"-repeated=.(\d{1,12})", attributes)
        step = int(repeated[1]) if repeated else 1
        line, column = (line + step, 0) if kind == b"row" else (line, column + step)
        if b"value" in attributes:
            height, width = line, max(width, column)
            if down := re.search(rb"rows-spanned=.(\d{1,12})", attributes):
                spans.append((line - 1, line - 2 + int(down[1]), column - 1))
    _CELLS.check(height * width, source.path)
    return spans


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"  # as a spreadsheet shows it: 17, not 17.0
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds")
    return str(value)
