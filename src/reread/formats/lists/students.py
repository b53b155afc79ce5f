"""A class list: a row for each student, and perhaps a tab for each class."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from reread.content import Skipped, Student
from reread.errors import InputError
from reread.formats.io.source import Source
from reread.formats.tables import people
from reread.formats.tables.columns import PERSON_COLUMNS, Columns, bare
from reread.formats.tables.notes import NO_STUDENT, UNUSED, Notes
from reread.formats.tables.roles import given_roles, header_rows, places_of
from reread.formats.tables.sheets import Sheet, read_sheets
from reread.formats.tables.table import Row
from reread.messages import Message

_COLUMNS = Columns(
    {**PERSON_COLUMNS.patterns, "class": (*PERSON_COLUMNS.patterns["class"], "section")}
)


@dataclass(frozen=True, slots=True)
class Roster:
    students: tuple[Student, ...]
    skipped: tuple[Skipped, ...] = ()


class Listed(NamedTuple):
    """A student's row, and the position of each named column."""

    sheet: Sheet
    row: Row
    places: dict[str, int]
    student: Student


def read_students(
    path: str | PathLike[str] | Source, roles: Mapping[str, str] | None = None
) -> Roster:
    """Read a class list. Two rows with one name and nothing else are two students.

    `roles` says what a column holds, by its header, as for results.
    """
    notes, register = Notes(), people.Register()
    seen: Counter[tuple[str, str]] = Counter()
    names: dict[tuple[str, str], str] = {}
    for sheet, row, _, student in listed(path, _COLUMNS, notes, roles):
        key = people.identity(student), student.group
        if people.has_only_a_name(student) and student.name in ("", student.id):
            register.enrol(student, namesake=seen[key])
        elif bare(names.setdefault(key, student.name)) != bare(student.name):
            raise sheet.error(row.line, people.two_names(student.id, names[key], student.name))
        elif seen[key]:
            notes.row(sheet, row.line, Message("lists a student again"))
        else:
            register.enrol(student)
        seen[key] += 1
    return Roster(register.finish()[0], notes.skipped())


def listed(
    path: str | PathLike[str] | Source,
    columns: Columns,
    notes: Notes,
    roles: Mapping[str, str] | None = None,
) -> list[Listed]:
    """The students' rows of every tab that names students and has the required column."""
    source = path if isinstance(path, Source) else Source(Path(path))
    sheets = read_sheets(source)
    tabs = {
        sheet: rows for sheet in sheets if (rows := list(_rows(sheet, columns, notes, roles or {})))
    }
    if not tabs:
        needs = Message("a column named 'student', 'id' or 'name'")
        if columns.required:
            needs = Message(
                "{columns} and one named {column!r}", columns=needs, column=columns.required
            )
        raise InputError(
            Message(
                "{file} lists no students: {first_row}. It needs a header with {columns}, "
                "and a row for each student.",
                file=source.path,
                first_row=sheets[0].first_row,
                columns=needs,
            )
        )
    classes = people.tabs_are_classes({s: [each.student for each in tabs[s]] for s in tabs})
    return [
        each._replace(student=replace(each.student, group=each.student.group or sheet.name))
        if classes
        else each
        for sheet, rows in tabs.items()
        for each in rows
    ]


def _rows(
    sheet: Sheet, columns: Columns, notes: Notes, roles: Mapping[str, str]
) -> Iterator[Listed]:
    headers = [
        (row, places)
        for row in header_rows(sheet, roles)
        if people.names_someone(places := places_of(columns, row, roles))
        and (not columns.required or columns.required in places)
    ]
    if not headers:
        notes.tab(sheet, Message("has no header that names students"))
        return
    header, places = max(headers, key=lambda found: len(found[1]))
    given = given_roles(roles, header)
    usual = {kind: i for kind, i in people.gradebook_places(header).items() if i not in given}
    places = usual | {kind: i for kind, i in places.items() if i not in usual.values()}
    for column in range(len(header.cells)):
        if header.at(column) and column not in places.values():
            notes.column(sheet, header, column, UNUSED)
    for row in sheet.below(header):
        student = people.person(row, places)
        aside = people.is_summary(student) or people.is_remark(row, student)
        if not student.id or aside or people.is_placeholder(student):
            notes.row(sheet, row.line, NO_STUDENT)
        else:
            yield Listed(sheet, row, places, student)
