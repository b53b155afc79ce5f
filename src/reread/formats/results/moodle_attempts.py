"""The columns of Moodle's two reports, and what their rows say about each attempt."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from reread.content import MissingReason
from reread.formats.results import totals
from reread.formats.results.collector import SUMMARY, Collector, Sitting
from reread.formats.results.marks import Mark, awarded
from reread.formats.results.options import ResultOptions
from reread.formats.results.roles import Question, Roles, Tab, first_header
from reread.formats.tables import people
from reread.formats.tables.columns import PERSON_COLUMNS, Columns
from reread.formats.tables.notes import NO_STUDENT
from reread.formats.tables.sheets import Sheet
from reread.formats.tables.table import Row
from reread.formats.tables.values import NUMBER, number

_COLUMNS = Columns(
    {
        **PERSON_COLUMNS.patterns,
        "status": ("state|status|tillstånd|état|estado",),
        "time": (
            "started(on)?|(startade?s?|påbörjade?s?|påbörjat)(den)?|begonnen(am)?|commencé(le)?",
            "completed|avslutade?s?|slutförd|beendet|abgeschlossen|terminé",
        ),
    }
)
_NAME = r"((?:(?<= )[^\W\d]{1,8}[.-]?)?\d[\w.-]{0,8})"  # a teacher may renumber a slot as A.1
_SLOT = {
    "score": rf"[^\W\d]{{1,5}}\.? ?{_NAME} ?/ ?({NUMBER})",
    "text": rf"(?:question|fråga|frage|pregunta)[ _]?{_NAME}",
    "response": rf"(?:response|svar|antwort|réponse|respuesta)[ _]?{_NAME}",
    "key": r"(?:right[ _]?answer|(?:rätt|korrekt) svar|richtige antwort|réponse correcte"
    rf"|respuesta correcta)[ _]?{_NAME}",
}
_GRADE = re.compile(rf"[^\d/]{{3,30}}/ ?({NUMBER})")
_UNFINISHED = re.compile(
    "progress|never|overdue|not started|pågå|aldrig|försenad|bearbeitung|nie abge|überfällig",
    re.IGNORECASE,
)


@dataclass(slots=True)
class Slot:
    """What the reports say about one slot of one attempt. `cell` is the grades report's."""

    mark: Mark | None = None
    cell: str | None = None
    most: float | None = None
    text: str = ""
    response: str = ""
    key: str = ""


@dataclass(slots=True)
class Attempt:
    """`repeat` counts the student's earlier attempts that began in the same minute.

    `unfinished` is why none of its slots has a mark, if that is so. With `tries`, it has a row
    that is only a try on the way.
    """

    sitting: Sitting
    repeat: int
    unfinished: MissingReason | None = None
    grade: float | None = None
    full_marks: bool = False
    tries: bool = False
    tabs: set[int] = field(default_factory=set)
    slots: defaultdict[str, Slot] = field(default_factory=lambda: defaultdict(Slot))


def find(sheet: Sheet, options: ResultOptions) -> Tab | None:
    def fits(row: Row) -> bool:
        if not any("/" in cell for cell in row.cells) and "status" not in _COLUMNS.places(
            row.cells
        ):
            return False
        kinds = {kind for kind, *_ in _slot_columns(row)}
        # A teacher's own sheet may also say "Q1 /2", but has neither Moodle's "Q. 1" nor a state.
        spelled = any(re.match(r"\w\. \d+ /", cell) for cell in row.cells)
        places = _COLUMNS.places(row.cells)
        dated = "status" in places and "time" in places
        graded = any(_GRADE.fullmatch(cell.strip()) for cell in row.cells)
        return ("score" in kinds and (dated or (spelled and graded))) or (
            "response" in kinds and (dated or graded)
        )

    return first_header(sheet, fits)


def has_marks(tab: Tab) -> bool:
    """Whether a tab is the grades report."""
    return any(kind == "score" for kind, *_ in _slot_columns(tab.header))


def _slot_columns(header: Row) -> Iterator[tuple[str, str, int, float]]:
    """What each slot's column holds, the slot's number, the position, and a mark's maximum."""
    for column, cell in enumerate(header.cells):
        for kind, pattern in _SLOT.items():
            if len(cell) < 40 and (found := re.fullmatch(pattern, header.at(column), re.I)):
                yield kind, found[1], column, (number(found[2]) or 0) if kind == "score" else 0


def read_tab(
    tab: Tab, quiz: str, attempts: dict[tuple[object, ...], Attempt], into: Collector
) -> None:
    """Add a report's rows to `attempts`, which may hold the other report's already."""
    roles = _roles(tab)
    roles.overrule(tab, into.options)
    into.assigned(tab, roles)
    places = roles.places
    rows = _attempt_rows(tab, places, into)
    seen: Counter[tuple[object, ...]] = Counter()
    attempt, sums = None, []
    for index, (row, time) in enumerate(zip(rows, into.times(tab, rows, places), strict=True)):
        if attempt is None or not _is_next_try(row, rows[index - 1], places):
            student = people.person(row, places)
            key = (into.register.enrol(student), time and time.replace(second=0), quiz)
            seen[key] += 1
            if (*key, seen[key]) not in attempts:
                sitting = into.sitting(tab.sheet, row.line, student, time, quiz)
                attempts[*key, seen[key]] = Attempt(sitting, repeat=seen[key] - 1)
            attempt = attempts[*key, seen[key]]
        _read_row(tab, row, roles, attempt)
        if "total" in places and _has_marks_in(roles):
            sums.append((row.line, row.at(places["total"]), _sum(row, roles, attempt)))
    if sums:
        into.warnings += totals.check(tab, places["total"], sums)


def _is_next_try(row: Row, before: Row, places: dict[str, int]) -> bool:
    """Only an attempt's last try has a status, and only its first has the student's address."""
    same = [places[kind] for kind in ("first", "last", "name", "time") if kind in places]
    is_open = "status" in places and not before.at(places["status"])
    has_address = row.at(places.get("email"))
    return is_open and not has_address and all(row.at(i) == before.at(i) for i in same)


def _read_row(tab: Tab, row: Row, roles: Roles, attempt: Attempt) -> None:
    status, total_at = row.at(roles.places.get("status")), roles.places.get("total")
    grade, most = number(row.at(total_at)), _GRADE.fullmatch(tab.header.at(total_at))
    attempt.tabs.add(id(tab))
    attempt.tries = attempt.tries or ("status" in roles.places and not status)
    if most and grade is not None:
        attempt.grade, attempt.full_marks = grade, grade == number(most[1])
    if status == "-" or _UNFINISHED.search(status):
        attempt.unfinished = "absent" if status == "-" else "pending"
    for question in roles.questions:
        slot = attempt.slots[question.id]
        for kind, column in question.columns.items():
            cell = row.cells[column].strip()
            if kind == "score":
                points, slot.cell, slot.most = number(cell), cell, question.most
                slot.mark = awarded(points, slot.most) if slot.most and points is not None else None
            elif kind in ("text", "response", "key") and cell not in ("", "-"):
                setattr(slot, kind, cell)


def _has_marks_in(roles: Roles) -> bool:
    return any("score" in question.columns for question in roles.questions)


def _sum(row: Row, roles: Roles, attempt: Attempt) -> totals.Sum:
    slots = attempt.slots.values()
    blank = sum(slot.most or 0 for slot in slots if not slot.mark)
    found = totals.Sum((slot.mark for slot in slots if slot.mark), blank)
    found.bonus = sum(number(row.at(column)) or 0 for column in roles.bonus)
    return found


def _roles(tab: Tab) -> Roles:
    slots: dict[str, Question] = {}
    for kind, name, column, most in _slot_columns(tab.header):
        slot = slots.setdefault(name, Question(name, {}))
        slot.columns[kind] = column
        if kind == "score":
            slot.most = most
    places = _places(tab)
    for column, header in enumerate(tab.header.texts()):
        if _GRADE.fullmatch(header):
            places.setdefault("total", column)
    return Roles(places, [*slots.values()], exported=True)


def _places(tab: Tab) -> dict[str, int]:
    """In any language, the names come first and an e-mail address shows itself."""
    places = _COLUMNS.places(tab.header.cells)
    first = next(tab.rows(), Row(0, []))
    if not people.names_someone(places):
        places |= {"last": 0, "first": 1}
    for column, cell in enumerate(
        first.cells[: min(c for _, _, c, _ in _slot_columns(tab.header))]
    ):
        if re.fullmatch(r"[^\s@]+@[^\s@]+", cell):
            places.setdefault("email", column)
    if "email" in places and "id" in places:
        places["aliases"] = places.pop("id")  # sites fill in ID numbers for some students only
    return places


def _attempt_rows(tab: Tab, places: dict[str, int], into: Collector) -> list[Row]:
    rows = []
    facts = [places[column] for column in ("email", "status", "time") if column in places]
    for row in tab.rows():
        student = people.person(row, places)
        lacks_facts = facts and not any(map(row.at, facts))
        if student.id and not lacks_facts and not people.is_summary(student):
            rows.append(row)
        else:
            into.notes.row(tab.sheet, row.line, SUMMARY if student.id else NO_STUDENT)
    return rows
