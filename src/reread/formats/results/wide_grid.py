"""Find the grid in a teacher's own sheet, and turn it so that each student has a row."""

import re
from itertools import zip_longest

from reread.formats.results import headers
from reread.formats.results.collector import Tab
from reread.formats.results.marks import Marks, split_maximum
from reread.formats.results.options import ResultOptions
from reread.formats.tables import people
from reread.formats.tables.columns import QUESTION_COLUMNS, bare
from reread.formats.tables.sheets import Sheet
from reread.formats.tables.table import Row


class TurnedTab(Tab):
    """A sheet with students across the top, whose rows and columns have been swapped."""

    def place(self, line: int, column: int | None) -> str:
        return f"column {line}" + (f", row {self.header.at(column)[:40]!r}" if column else "")


def find(sheet: Sheet, options: ResultOptions) -> Tab | None:
    if options.exercise or options.score:
        return None
    named = [
        row
        for row in sheet.top
        if people.names_someone(options.places(headers.SITTING_COLUMNS, row.cells))
    ]
    if named:
        header = _completed(max(named, key=_filled), sheet)
        if not _is_turned(header, sheet):
            return _checked(Tab(sheet, header), options)
    else:
        widest = max(map(_filled, sheet.top))
        wide = [row for row in sheet.top if _filled(row) >= max(widest - 1, min(widest, 2))]
        header = next((row for row in wide[:3] if _has_corner(row, sheet)), wide[0])
    start = _first_column(sheet, header)
    corner = header.at(start)
    if _is_turned(header, sheet):
        tab = _turned(sheet, header, start)
    elif (not corner or _mostly_labels(_across(header, start))) and not options.student:
        cells = [*header.cells[:start], "student", *header.cells[start + 1 :]]
        tab = Tab(sheet, Row(header.line, cells))
    else:
        return None
    # With no column named for students, only the marks show that this is no bank or prose.
    found = _checked(tab, options) if _is_full_of_marks(header, sheet, start) else None
    of_a_bank = QUESTION_COLUMNS.locate(header.cells).keys() - {"id", "question"}
    in_prose = any(len(cell) > 200 for row in sheet.top for cell in row.cells)
    doubtful = bool(of_a_bank) or in_prose or len(header.cells) < start + 3
    return found and found._replace(sure=found.sure and not doubtful)


def is_maximum_label(text: str) -> bool:
    return bool(re.fullmatch(f"{headers.MAXIMUM}|points|marks|poäng|punkte", bare(text)))


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row.cells)


def _first_column(sheet: Sheet, header: Row) -> int:
    rows = [row for row in sheet.top if row.line >= header.line]
    return min(next(i for i, cell in enumerate(row.cells) if cell.strip()) for row in rows)


def _has_corner(row: Row, sheet: Sheet) -> bool:
    corner = row.at(_first_column(sheet, row))
    return not corner or headers.is_question_word(corner)


def _mostly_labels(cells: list[str]) -> bool:
    labels = [split_maximum(cell)[0] for cell in cells if cell and not headers.is_aside(cell)]
    return 2 * sum(headers.is_label(x) or headers.is_wording(x) for x in labels) > len(labels)


def _across(header: Row, start: int) -> list[str]:
    return [header.at(i) for i in range(start + 1, len(header.cells))]


def _is_turned(header: Row, sheet: Sheet) -> bool:
    start = _first_column(sheet, header)
    beside = headers.LONG_COLUMNS.places(_across(header, start))
    if people.names_someone(beside) or beside.keys() & {"correct", "score", "response", "time"}:
        return False
    labels = [split_maximum(row.at(start))[0] for row in sheet.top if row.line > header.line]
    across, down = _mostly_labels(_across(header, start)), _mostly_labels(labels)
    if headers.is_question_word(header.at(start)):
        return down or not across
    return down and not across and (not header.at(start) or headers.numbers_questions(labels))


def _is_full_of_marks(header: Row, sheet: Sheet, start: int) -> bool:
    rows = [row for row in sheet.top if row.line > header.line]
    cells = [row.at(i) for row in rows for i in range(start + 1, len(header.cells))]
    return any(cells) and Marks(set(cells)).share(cells) > 0.55


def _turned(sheet: Sheet, header: Row, start: int) -> Tab:
    lines = [header.cells, *(row.cells for row in sheet.below(header))]
    columns = list(zip_longest(*lines, fillvalue=""))
    rows = [Row(i + 1, list(cells)) for i, cells in enumerate(columns) if "".join(cells).strip()]
    rows[0].cells[0] = "student"
    return TurnedTab(Sheet(sheet.name, sheet.file, sheet.where, rows.__iter__), rows[0])


def _completed(header: Row, sheet: Sheet) -> Row:
    """A header on two rows: numbers above, and below them parts such as a and b, or nothing."""
    above = [
        row
        for row in sheet.top
        if row.line < header.line
        and not any(map(is_maximum_label, filter(None, row.cells)))
        and any(map(headers.is_label, row.cells[1:]))
    ]
    if not above:
        return header
    cells, number = [], ""
    for i in range(max(len(header.cells), len(above[-1].cells))):
        over, own = above[-1].at(i), header.at(i)
        number = over or number
        is_part = headers.is_label(number) and re.fullmatch(r"\(?[a-h][.)]?", own, re.IGNORECASE)
        cells.append(number + bare(own) if is_part else own or over * (_filled(above[-1]) > 1))
    return Row(header.line, cells)


def _checked(tab: Tab, options: ResultOptions) -> Tab | None:
    """None without a column that could be a question, and sure if those hold marks."""
    header = tab.header
    places = options.places(headers.SITTING_COLUMNS, header.cells)
    columns = [
        i
        for i in range(len(header.cells))
        if i not in places.values() and header.at(i) and not headers.is_aside(header.at(i))
    ]
    rows = [row for row in tab.sheet.top if row.line > header.line]
    cells = {i: [row.at(i) for row in rows] for i in columns}
    marks = Marks({cell for column in cells.values() for cell in column})
    given = [column for column in cells.values() if not all(map(marks.is_empty, column))]
    marked = sum(marks.share(column) > 0.5 for column in given)
    labelled = _mostly_labels([header.at(i) for i in columns])
    is_bank = "question" in QUESTION_COLUMNS.locate(header.cells)
    if not (marked or labelled) or (is_bank and not labelled):
        return None
    # Prose has commas too, but not as many on each line.
    even = sum(len(row.cells) == len(header.cells) for row in rows) > 0.7 * len(rows)
    fits = all(len(row.cells) <= len(header.cells) for row in rows)
    strong = people.names_someone({c: 0 for c in places if c not in ("id", "name")})
    mostly_marks = 2 * marked > len(given)
    if labelled:
        sure = (mostly_marks and fits) or (even and (marked > 0 or strong or "name" in places))
    else:
        sure = mostly_marks and even and (strong or marked > 1)
    return tab._replace(sure=sure)
