"""The roles that a user gives to a table's columns, over those that their headers show."""

import re
from collections.abc import Iterable, Mapping
from typing import get_args

from reread.content import Role
from reread.formats.tables.columns import Columns, bare
from reread.formats.tables.sheets import Sheet
from reread.formats.tables.table import Row
from reread.formats.tables.values import number

ROLES: tuple[Role, ...] = get_args(Role)
NAMING_ROLES: tuple[Role, ...] = ("student", "name", "first-name", "last-name", "email", "login")
_POSITION = re.compile(r"#([1-9]\d{0,5})")

# Readers tell more kinds of column apart than users see. The first kind with a role stands for it.
ROLE_OF: dict[str, Role] = {
    "id": "student",
    "student": "student",
    "name": "name",
    "sortable": "name",
    "first": "first-name",
    "last": "last-name",
    "email": "email",
    "login": "login",
    "aliases": "aliases",
    "external": "aliases",
    "class": "class",
    "date": "date",
    "time": "time",
    "quiz": "quiz",
    "attempt": "attempt",
    "version": "version",
    "status": "status",
    "exercise": "question",
    "question": "question",
    "text": "question-text",
    "response": "response",
    "key": "key",
    "score": "mark",
    "manual": "mark",
    "most": "maximum",
    "total": "total",
    "concepts": "concepts",
}
KIND_OF: dict[str, str] = {role: kind for kind, role in reversed(ROLE_OF.items())}


def split_role(role: str) -> tuple[str, float | None]:
    """Split "mark/5" into the role and the maximum. Any other role has none."""
    most = number(role[5:]) if role.startswith("mark/") else None
    return ("mark", most) if most and most > 0 else (role, None)


def is_pattern(name: str) -> bool:
    return name.startswith("*") or name.endswith("*")


def positions_of(names: Iterable[str], header: Row) -> dict[str, list[int]]:
    """Find the columns that each name means: by header, by position, or by a header like it."""
    exact: dict[str, list[int]] = {}
    loose: dict[str, list[int]] = {}
    for position, text in enumerate(header.texts()):
        exact.setdefault(text, []).append(position)
        loose.setdefault(bare(text), []).append(position)

    def positions(name: str) -> list[int]:
        if name in exact:
            return exact[name]
        if counted := _POSITION.fullmatch(name):
            return [int(counted[1]) - 1] if int(counted[1]) <= len(header.cells) else []
        return loose.get(bare(name), []) if bare(name) and not is_pattern(name) else []

    return {name: positions(name) for name in names}


def given_roles(named: Mapping[str, str], header: Row) -> dict[int, str]:
    """Give the roles of the columns that the user named one by one, by position."""
    found = positions_of(named, header) if named else {}
    return {position: role for name, role in named.items() for position in found[name]}


def places_of(
    columns: Columns, header: Row, named: Mapping[str, str], cells: list[str] | None = None
) -> dict[str, int]:
    """Find each of `columns` by the user's roles, or else by its usual names among `cells`."""
    cells = header.cells if cells is None else cells
    usual = columns.places(cells)
    known = {position: ROLE_OF.get(kind) for kind, position in usual.items()}
    given = {position: split_role(role)[0] for position, role in given_roles(named, header).items()}
    changed = {i: role for i, role in given.items() if role not in ("detail", known.get(i))}
    if not changed:
        return usual
    usual = columns.places(["" if i in changed else cell for i, cell in enumerate(cells)])
    kinds = {KIND_OF.get(role, ""): position for position, role in changed.items()}
    return usual | {kind: position for kind, position in kinds.items() if kind in columns.patterns}


def likely_header(sheet: Sheet) -> Row:
    """The first row that is about as full as any, for a table whose headers are all unknown."""
    filled = [sum(bool(cell.strip()) for cell in row.cells) for row in sheet.top]
    enough = max(max(filled) - 1, min(max(filled), 2))
    return next(row for row, count in zip(sheet.top, filled, strict=True) if count >= enough)


def header_rows(sheet: Sheet, named: Mapping[str, str]) -> list[Row]:
    """The rows that could be the header. A student's column named by position fits any row."""
    counted = any(
        _POSITION.fullmatch(name) and role in NAMING_ROLES for name, role in named.items()
    )
    return [likely_header(sheet)] if counted else sheet.top
