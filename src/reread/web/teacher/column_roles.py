"""The part of an upload's preview in which a teacher gives a results file's columns their roles."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from reread.content import Role
from reread.messages import later

ROLE_LABELS: dict[Role, str] = {
    "ignore": later("Leave out"),
    "mark": later("Points or a tick"),
    "response": later("The student’s response"),
    "name": later("Name"),
    "first-name": later("First name"),
    "last-name": later("Last name"),
    "student": later("Student’s id"),
    "email": later("E-mail address"),
    "login": later("User name"),
    "aliases": later("Other ids"),
    "class": later("School class"),
    "date": later("Date"),
    "time": later("Time"),
    "quiz": later("Quiz"),
    "attempt": later("Attempt"),
    "version": later("Version of the quiz"),
    "status": later("Status"),
    "question": later("Question’s id"),
    "question-text": later("Question’s text"),
    "key": later("Right answer"),
    "maximum": later("Maximum points"),
    "total": later("Total"),
    "concepts": later("Concepts"),
    "detail": later("Used by this layout"),
}

_MOST_COLUMNS = 300  # each has two fields, and a form may have a thousand


class ShownColumn(NamedTuple):
    """A column with its first `cells`. `most` is the maximum that the teacher has given it."""

    name: str
    header: str
    role: str
    most: str
    cells: list[str]


class ShownTab(NamedTuple):
    """`hidden` counts the columns that the page has no room for."""

    name: str
    columns: list[ShownColumn]
    hidden: int


def shown_tabs(upload: Mapping[str, Any], uploads: Sequence[Mapping[str, Any]]) -> list[ShownTab]:
    """Lay out the previews of one of the page's uploads, with a line for each column."""
    room = _MOST_COLUMNS // max(sum(len(each.get("previews", ())) for each in uploads), 1)
    given = _roles_in(upload["options"].get("column", ""))
    tabs = []
    for preview in upload.get("previews", ()):
        columns = []
        for place, column in enumerate(preview["columns"][:room]):
            name = _nameable(column["name"], place)
            role, _, most = given.get(name, column["role"]).partition("/")
            cells = [row[place] for row in preview["rows"]]
            columns.append(ShownColumn(name, column["header"], role, most, cells))
        tabs.append(ShownTab(preview["tab"], columns, len(preview["columns"]) - len(columns)))
    return tabs


def roles_given(fields: Mapping[str, str]) -> str:
    """Make the option `column` from its earlier value and the fields that the teacher changed.

    A column's fields are `role.TAB.NAME`, which is empty if unchanged, and `most.TAB.NAME`.
    """
    earlier = _roles_in(fields.get("column", ""))
    roles = dict(earlier)
    if every := fields.get("every-question"):
        roles = {name: role for name, role in roles.items() if not _is_answer(role)} | {"*": every}
    for field, role in fields.items():
        if not field.startswith("role."):
            continue
        place = field.removeprefix("role.")
        name, most = place.partition(".")[2], fields.get(f"most.{place}", "").strip()
        if role:
            roles[name] = role
        elif most != earlier.get(name, "").partition("/")[2]:
            roles[name] = f"mark/{most}" if most else "mark"
    return "\n".join(f"{name}={role}" for name, role in roles.items())


def _is_answer(role: str) -> bool:
    return role.partition("/")[0] in ("mark", "response")


def _roles_in(option: str) -> dict[str, str]:
    pairs = (line.rpartition("=") for line in option.splitlines())
    return {name: role for name, _, role in pairs if name}


def _nameable(name: str, place: int) -> str:
    """Name by position a header that would read as a pattern, or not fit on a line."""
    is_plain = name.isprintable() and name == name.strip("* ") and len(name) < 100
    return name if is_plain else f"#{place + 1}"
