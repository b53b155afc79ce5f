"""A sheet to fill in with a quiz's marks, which Reread imports with nothing to ask."""

from collections.abc import Sequence
from datetime import date
from io import BytesIO
from itertools import zip_longest

from reread.course.answers.marks_grid import marks_grid
from reread.course.roster.lookup import class_list
from reread.errors import InputError
from reread.messages import Message
from reread.store import Store

Cell = str | float | None

_HEADER = ("student", "name", "class", "quiz")
_LABELS = 3  # the rows of the header, the questions' text and their maximums
_CONTROL_CHARACTERS = dict.fromkeys(range(32), " ")


def marks_sheet(
    store: Store, quiz: str = "", *, group: str = "", bank: str = "", day: date | None = None
) -> list[list[Cell]]:
    """Make the rows of the sheet. `day` is the date of the students who have no marks yet.

    It has the marks that the quiz has already, since an empty cell would withdraw them.
    """
    persons = class_list(store, group).persons
    if not persons:
        problem = Message("A marks sheet needs students. Add a class list, or check the class.")
        raise InputError(problem)
    grid = marks_grid(store, quiz, persons, bank)
    header = [*_HEADER, "date"] if day else _HEADER
    gap = [None] * (len(header) - 1)
    rows: list[list[Cell]] = [
        [*header, *(question.id for question in grid.questions)],
        ["Question text", *gap, *(question.text for question in grid.questions)],
        ["Max points", *gap, *(_plain(question.points) for question in grid.questions)],
    ]
    for person in persons:
        marks = [_plain(grid.points(person, question)) for question in grid.questions]
        facts = [person.id, person.name, group or "".join(person.groups[:1]), grid.quiz]
        if day:
            facts.append(day.isoformat() if set(marks) == {None} else "")
        rows.append([*facts, *marks])
    return rows


def _plain(points: float | None) -> float | None:
    return int(points) if points is not None and points == int(points) else points


def as_workbook(
    rows: list[list[Cell]], labels: int = _LABELS, widths: Sequence[int] = (14, 24)
) -> bytes:
    """Write a sheet for Excel, with its names and its rows of `labels` in sight."""
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    book = Workbook()
    sheet = book.worksheets[0]
    for line, row in enumerate(rows, 1):
        for column, value in enumerate(row, 1):
            cell = sheet.cell(line, column)
            if isinstance(value, str):
                cell.value = value.translate(_CONTROL_CHARACTERS)
                cell.data_type = "s"  # text that starts with = is no formula
            else:
                cell.value = value
            if line <= labels:
                cell.font = Font(bold=line == 1, size=8 if line == 2 else 11)
                cell.alignment = Alignment(wrap_text=True, vertical="top")
    for column, width in zip_longest(range(1, len(rows[0]) + 1), widths, fillvalue=14):
        sheet.column_dimensions[get_column_letter(column)].width = width
    if labels > 1:
        sheet.row_dimensions[2].height = 60
    sheet.freeze_panes = f"C{labels + 1}"
    book.save(data := BytesIO())
    return data.getvalue()
