"""Kahoot's report. Its tab of raw data has a row for each answer.

Kahoot's points reward speed, so they are no marks: an answer is right or wrong.
"""

import re
from contextlib import suppress
from datetime import datetime

from reread.content import Exercise
from reread.errors import InputError
from reread.formats.results.collector import Collector, Sitting
from reread.formats.results.marks import Mark
from reread.formats.results.options import ResultOptions
from reread.formats.results.roles import Roles, Tab, first_header
from reread.formats.tables import people
from reread.formats.tables.columns import Columns, bare
from reread.formats.tables.dates import DateError, Dates
from reread.formats.tables.notes import NO_STUDENT
from reread.formats.tables.roles import places_of
from reread.formats.tables.sheets import Sheet
from reread.formats.tables.table import Row
from reread.formats.tables.values import number, without_html
from reread.messages import Message

_COLUMNS = Columns(
    {
        "id": ("playeridentifier",),
        "name": ("player|nickname",),
        "email": ("email",),
        "exercise": ("questionnumber",),
        "text": ("question",),
        "choice": (r"answer\d",),
        "key": ("correctanswers?",),
        "response": ("(player)?answer",),
        "score": ("correct",),
        "wrong": ("incorrect",),
    }
)
_RAW = {"name", "exercise", "text", "key", "score", "wrong"}
_NO_KEY = re.compile("poll|survey|cloud|open.ended|brainstorm|scale|slide|drop pin", re.IGNORECASE)


def find(sheet: Sheet, options: ResultOptions) -> Tab | None:
    """Find the raw data, or a tab that gives the date or shows that the raw data is lacking."""

    def fits(row: Row) -> bool:
        names = [bare(cell[:30]) for cell in row.cells[:4]]
        is_ranking = names[:1] == ["rank"] and "totalscorepoints" in names
        return is_ranking or _is_raw(row) or (names[:1] == ["playedon"] and bool(sheet.name))

    return first_header(sheet, fits)


def read(tabs: list[Tab], into: Collector) -> None:
    raw = [tab for tab in tabs if _is_raw(tab.header)]
    if not raw:
        raise InputError(
            Message(
                "{where} has Kahoot's points, which reward speed, but not who answered right. "
                "Give the whole report as XLSX, with its tab of raw data.",
                where=tabs[-1].sheet.where,
            )
        )
    time = None
    for tab in tabs:
        if bare(tab.header.at(0)) == "playedon":
            with suppress(DateError):
                time = Dates([tab.header.at(1)].__iter__).read(tab.header.at(1))
    for tab in raw:
        _read_tab(tab, time, into)


def _is_raw(header: Row) -> bool:
    return len(header.cells) < 60 and _COLUMNS.places(header.cells).keys() >= _RAW


def _read_tab(tab: Tab, time: datetime | None, into: Collector) -> None:
    places = places_of(_COLUMNS, tab.header, into.options.named)
    choices = _COLUMNS.locate(tab.header.cells).get("choice", [])
    into.assigned(tab, Roles(places | {f"choice {i}": i for i in choices}))
    for row in tab.rows():
        student = people.person(row, places)
        label = row.at(places.get("exercise"))
        right, wrong = (number(row.at(places.get(kind))) for kind in ("score", "wrong"))
        if not student.id or not label:
            into.notes.row(tab.sheet, row.line, NO_STUDENT)
            continue
        sitting = Sitting(tab.sheet, row.line, into.register.enrol(student), time)
        if _NO_KEY.search(label) or not (right or wrong):
            into.notes.row(tab.sheet, row.line, Message("a question with no right answer"))
            continue
        exercise = label.split()[0]
        if exercise not in into.exercises:
            into.exercises[exercise] = _exercise(exercise, row, places, choices)
        response = without_html(row.at(places.get("response")))
        if right or response not in ("", "-"):
            into.add(sitting, exercise, Mark(1.0 if right else 0.0), response)
        else:
            into.add_missing(sitting, exercise, "blank", alone=True)


def _exercise(name: str, row: Row, places: dict[str, int], columns: list[int]) -> Exercise:
    """Several right choices are joined by commas."""
    text, key = (without_html(row.at(places.get(kind))) for kind in ("text", "key"))
    choices = tuple(c for c in (without_html(row.at(i)) for i in columns) if c not in ("", "-"))
    parts = [key] if key in choices else [part.strip() for part in key.split(",")]
    return Exercise(name, text, choices, tuple(choice for choice in choices if choice in parts))
