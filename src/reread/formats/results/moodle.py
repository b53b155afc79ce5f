"""Moodle's grades and responses reports, alone or together.

Both have a row for each attempt and columns for each slot of the quiz. The grades report has the
marks. Only the responses report can say which question was in a slot.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from reread.content import Exercise, MissingReason
from reread.errors import InputError
from reread.formats.io.source import Source
from reread.formats.results import totals
from reread.formats.results.collector import NO_MARK, SUMMARY, Collector, Sitting
from reread.formats.results.marks import Mark, awarded
from reread.formats.results.moodle_questions import compare, is_blank, questions_of
from reread.formats.results.options import DEFAULTS, ResultOptions
from reread.formats.results.roles import Question, Roles, Tab, first_header
from reread.formats.results.signs import may_be_table
from reread.formats.tables import people
from reread.formats.tables.columns import PERSON_COLUMNS, Columns
from reread.formats.tables.notes import NO_STUDENT
from reread.formats.tables.sheets import Sheet, read_sheets
from reread.formats.tables.table import Row
from reread.formats.tables.values import NUMBER, missing_reason, number
from reread.messages import Message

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


_COMPARED = 300
"""Attempts are compared in pairs, so only this many of them."""
_UNKNOWN = Message("its question is unknown: download the responses report with question text")


class NoCommonAttemptError(InputError):
    """A grades report and a responses report that are of different quizzes."""


@dataclass(slots=True)
class _Slot:
    """What the reports say about one slot of one attempt. `cell` is the grades report's."""

    mark: Mark | None = None
    cell: str | None = None
    most: float | None = None
    text: str = ""
    response: str = ""
    key: str = ""


@dataclass(slots=True)
class _Attempt:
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
    slots: defaultdict[str, _Slot] = field(default_factory=lambda: defaultdict(_Slot))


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


def report_of(source: Source) -> str:
    """Tell whether a file is Moodle's "grades" report, its "responses" report, or neither."""
    try:
        tab = find(read_sheets(source)[0], DEFAULTS) if may_be_table(source) else None
    except InputError:
        return ""
    return "" if tab is None else "grades" if _has_marks(tab) else "responses"


def read(tabs: list[Tab], into: Collector) -> None:
    attempts: dict[tuple[object, ...], _Attempt] = {}
    paired = len(tabs) == 2 and _has_marks(tabs[0]) != _has_marks(tabs[1])
    for tab in tabs:
        quiz = tab.sheet.name if len(tabs) > 1 and not paired else ""
        _read_tab(tab, quiz, attempts, into)
    if paired and not any(len(a.tabs) > 1 and a.unfinished != "absent" for a in attempts.values()):
        raise NoCommonAttemptError(
            Message(
                "{one} and {other} have no attempt in common. "
                "Download both reports from the same quiz.",
                one=tabs[0].sheet.where,
                other=tabs[1].sheet.where,
            )
        )
    if not any(map(_has_marks, tabs)) and _has_penalties([*attempts.values()]):
        raise InputError(
            Message(
                "{where} is the responses report of a quiz with several tries or penalties, so "
                "its responses don't give Moodle's marks. Download the grades report too, and "
                "add the two together.",
                where=tabs[0].sheet.where,
            )
        )
    slots = [(name, slot) for a in attempts.values() for name, slot in a.slots.items()]
    questions = questions_of({slot.text: slot.key for _, slot in slots if slot.text})
    into.slots = into.slots or not questions
    keys = {(name, *sorted(re.split(r"[\s;]+", slot.key))) for name, slot in slots if slot.key}
    varied = {name for name, count in Counter(key[0] for key in keys).items() if count > 1}
    for attempt in attempts.values():
        sheet, line = attempt.sitting.sheet, attempt.sitting.line
        for name, slot in attempt.slots.items():
            question = questions.get(slot.text)
            if question or not (questions or name in varied):
                _add(attempt, name, slot, question, into)
            else:
                into.notes.cell(sheet, line, name, NO_MARK if attempt.unfinished else _UNKNOWN)


def _has_marks(tab: Tab) -> bool:
    return any(kind == "score" for kind, *_ in _slot_columns(tab.header))


def _has_penalties(attempts: list[_Attempt]) -> bool:
    """Whether there are rows for single tries, or grades that the responses can't explain.

    One such grade may be a teacher's own deduction, but two show a rule.
    """
    graded = [attempt for attempt in attempts if attempt.grade is not None][:_COMPARED]
    wrong = [_not_right(attempt) for attempt in graded]
    short = 0
    for attempt, own in zip(graded, wrong, strict=True):
        # Without penalties, one who made only some of another's mistakes has no lower grade.
        worse = [other.grade or 0 for other, its in zip(graded, wrong, strict=True) if own <= its]
        short += (attempt.grade or 0) < max(worse) or not (own or attempt.full_marks)
    return short > 1 or any(attempt.tries for attempt in attempts)


def _not_right(attempt: _Attempt) -> set[tuple[str, ...]]:
    """Each slot whose response is not the right answer shown, with its question's words."""
    return {
        (name, *sorted(slot.text.split()), *sorted(slot.response.split()))
        for name, slot in attempt.slots.items()
        if not slot.key or compare(slot.response, slot.key, "", chosen=False) < 1
    }


def _add(
    attempt: _Attempt, name: str, slot: _Slot, question: Exercise | None, into: Collector
) -> None:
    exercise, sitting = question.id if question else name, attempt.sitting
    if question:
        into.exercises.setdefault(exercise, question)
    response = "" if is_blank(slot.response) else " ".join(slot.response.split())
    # The same in both reports, so that a course can tell that they hold the same answers.
    repeat = "+" * attempt.repeat
    own = f"{sitting.student}/{sitting.time:%Y-%m-%dT%H:%M}{repeat}/{name}" if sitting.time else ""
    if slot.mark:
        into.add(sitting, exercise, slot.mark, response, own)
    elif slot.cell is not None or attempt.unfinished or not response:
        reason = attempt.unfinished or missing_reason(slot.cell or "") or "pending"
        reason = "not-shown" if slot.most == 0 else reason
        note = reason != "blank"
        into.add_missing(sitting, exercise, reason, response, own=own, most=slot.most, note=note)
    elif slot.key:
        # The report shows one right answer. A full total proves that another was accepted.
        chosen = bool(question and question.choices)
        score = 1.0 if attempt.full_marks else compare(slot.response, slot.key, slot.text, chosen)
        into.add(sitting, exercise, Mark(score), response, own)
        if score < 1:
            into.doubted.add((exercise, response))
    else:
        into.add_unmarked(sitting, exercise, response, own)


def _slot_columns(header: Row) -> Iterator[tuple[str, str, int, float]]:
    """What each slot's column holds, the slot's number, the position, and a mark's maximum."""
    for column, cell in enumerate(header.cells):
        for kind, pattern in _SLOT.items():
            if len(cell) < 40 and (found := re.fullmatch(pattern, header.at(column), re.I)):
                yield kind, found[1], column, (number(found[2]) or 0) if kind == "score" else 0


def _read_tab(
    tab: Tab, quiz: str, attempts: dict[tuple[object, ...], _Attempt], into: Collector
) -> None:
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
                attempts[*key, seen[key]] = _Attempt(sitting, repeat=seen[key] - 1)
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


def _read_row(tab: Tab, row: Row, roles: Roles, attempt: _Attempt) -> None:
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


def _sum(row: Row, roles: Roles, attempt: _Attempt) -> totals.Sum:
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
