"""Moodle's grades and responses reports, alone or together.

Both have a row for each attempt and columns for each slot of the quiz. The grades report has the
marks. Only the responses report can say which question was in a slot.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from reread.content import Exercise
from reread.errors import InputError
from reread.formats.results.collector import (
    NO_STUDENT,
    SUMMARY,
    Collector,
    Sitting,
    Tab,
    first_header,
)
from reread.formats.results.marks import Mark, awarded
from reread.formats.results.moodle_questions import compare, questions_of
from reread.formats.results.options import ResultOptions
from reread.formats.tables import people
from reread.formats.tables.columns import Columns
from reread.formats.tables.sheets import Sheet
from reread.formats.tables.table import Row
from reread.formats.tables.values import NUMBER, number

_COLUMNS = Columns(
    {
        **people.PERSON_COLUMNS.patterns,
        "state": ("state|status|tillstånd|état|estado",),
        "time": (
            "started(on)?|(startade?s?|påbörjade?s?|påbörjat)(den)?|begonnen(am)?|commencé(le)?",
            "completed|avslutade?s?|slutförd|beendet|abgeschlossen|terminé",
        ),
    }
)
_NAME = r"((?:(?<= )[^\W\d]{1,8}[.-]?)?\d[\w.-]{0,8})"  # a teacher may renumber a slot as A.1
_SLOT = {
    "mark": rf"[^\W\d]{{1,5}}\.? ?{_NAME} ?/ ?({NUMBER})",
    "question": rf"(?:question|fråga|frage|pregunta)[ _]?{_NAME}",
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
class _Slot:
    mark: Mark | None = None
    graded: bool = False
    question: str = ""
    response: str = ""
    key: str = ""


@dataclass(slots=True)
class _Attempt:
    """`repeat` counts the student's earlier attempts that began in the same minute."""

    sitting: Sitting
    finished: bool
    full_marks: bool
    repeat: int
    tabs: int = 0
    slots: defaultdict[str, _Slot] = field(default_factory=lambda: defaultdict(_Slot))


def find(sheet: Sheet, options: ResultOptions) -> Tab | None:
    def fits(row: Row) -> bool:
        if not any("/" in cell for cell in row.cells) and "state" not in _COLUMNS.places(row.cells):
            return False
        kinds = {kind for kind, *_ in _slot_columns(row)}
        # A teacher's own sheet may also say "Q1 /2", but has neither Moodle's "Q. 1" nor a state.
        spelled = any(re.match(r"\w\. \d+ /", cell) for cell in row.cells)
        places = _COLUMNS.places(row.cells)
        dated = "state" in places and "time" in places
        graded = any(_GRADE.fullmatch(cell.strip()) for cell in row.cells)
        return ("mark" in kinds and (dated or (spelled and graded))) or (
            "response" in kinds and (dated or graded)
        )

    return first_header(sheet, fits)


def read(tabs: list[Tab], into: Collector) -> None:
    attempts: dict[tuple[object, ...], _Attempt] = {}
    kinds = [{kind for kind, *_ in _slot_columns(tab.header)} for tab in tabs]
    paired = len(tabs) == 2 and ("mark" in kinds[0]) != ("mark" in kinds[1])
    for tab in tabs:
        quiz = tab.sheet.name if len(tabs) > 1 and not paired else ""
        _read_tab(tab, quiz, attempts, into)
    if paired and not any(attempt.tabs > 1 for attempt in attempts.values()):
        raise InputError(
            f"{tabs[0].sheet.where} and {tabs[1].sheet.where} have no attempt in common. "
            "Download both reports from the same quiz."
        )
    slots = [(name, slot) for a in attempts.values() for name, slot in a.slots.items()]
    questions = questions_of({slot.question: slot.key for _, slot in slots if slot.question})
    into.slots = into.slots or not questions
    keys = {(name, *sorted(re.split(r"[\s;]+", slot.key))) for name, slot in slots if slot.key}
    varied = {name for name, count in Counter(key[0] for key in keys).items() if count > 1}
    for attempt in attempts.values():
        for name, slot in attempt.slots.items():
            question = questions.get(slot.question)
            if question is None and (questions or name in varied):
                why = "its question is unknown: download the responses report with question text"
                into.no_mark(attempt.sitting, f"slot {name}", why)
            else:
                _add(attempt, name, slot, question, into)


def _add(
    attempt: _Attempt, name: str, slot: _Slot, question: Exercise | None, into: Collector
) -> None:
    exercise = question.id if question else name
    if question:
        into.exercises.setdefault(exercise, question)
    response = " ".join(slot.response.split())
    # The same in both reports, so that a course can tell that they hold the same answers.
    time, repeat = attempt.sitting.time, "+" * attempt.repeat
    own = f"{attempt.sitting.student}/{time:%Y-%m-%dT%H:%M}{repeat}/{name}" if time else ""
    if slot.mark:
        into.add(attempt.sitting, exercise, slot.mark, response, own)
    elif slot.graded or not (response and attempt.finished):
        into.no_mark(attempt.sitting, f"slot {name}")
    elif slot.key:
        # The report shows one right answer. A full total proves that another was accepted.
        chosen = bool(question and question.choices)
        score = 1.0 if attempt.full_marks else compare(slot.response, slot.key, chosen)
        into.add(attempt.sitting, exercise, Mark(score), response, own)
        if score < 1 and not chosen:
            into.doubted.add((exercise, response))
    else:
        into.add_unmarked(attempt.sitting, exercise, response, own)


def _slot_columns(header: Row) -> Iterator[tuple[str, str, int, float]]:
    """What each slot's column holds, the slot's number, the position, and a mark's maximum."""
    for column, cell in enumerate(header.cells):
        for kind, pattern in _SLOT.items():
            if len(cell) < 40 and (found := re.fullmatch(pattern, header.at(column), re.I)):
                yield kind, found[1], column, (number(found[2]) or 0) if kind == "mark" else 0


def _read_tab(
    tab: Tab, quiz: str, attempts: dict[tuple[object, ...], _Attempt], into: Collector
) -> None:
    columns = list(_slot_columns(tab.header))
    places = _places(tab, into.options)
    grades = ((i, _GRADE.fullmatch(tab.header.at(i))) for i in range(len(tab.header.cells)))
    grade_at, most = next(((i, number(found[1])) for i, found in grades if found), (None, None))
    rows = _attempt_rows(tab, places, into)
    seen: Counter[tuple[object, ...]] = Counter()
    for row, time in zip(rows, into.times(tab, rows, places.get("time")), strict=True):
        student = people.person(row, places)
        key = (into.register.enrol(student), time and time.replace(second=0), quiz)
        seen[key] += 1
        if (*key, seen[key]) not in attempts:
            attempts[*key, seen[key]] = _Attempt(
                into.sitting(tab.sheet, row.line, student, time, quiz),
                finished=not _UNFINISHED.search(row.at(places.get("state"))),
                full_marks=bool(most) and number(row.at(grade_at)) == most,
                repeat=seen[key] - 1,
            )
        attempt = attempts[*key, seen[key]]
        attempt.tabs += 1
        for kind, name, column, maximum in columns:
            slot, cell = attempt.slots[name], row.cells[column].strip()
            if kind == "mark":
                points = number(cell)
                slot.mark = awarded(points, maximum) if maximum and points is not None else None
                slot.graded = True
            else:
                setattr(slot, kind, "" if cell == "-" else cell)


def _places(tab: Tab, options: ResultOptions) -> dict[str, int]:
    """In any language, the names come first and an e-mail address shows itself."""
    places = options.places(_COLUMNS, tab.header.cells)
    first = next(tab.rows(), Row(0, []))
    if not people.names_someone(places):
        places |= {"last": 0, "first": 1}
    for column, cell in enumerate(
        first.cells[: min(c for _, _, c, _ in _slot_columns(tab.header))]
    ):
        if re.fullmatch(r"[^\s@]+@[^\s@]+", cell):
            places.setdefault("email", column)
    if "email" in places and "id" in places and not options.student:
        places["aliases"] = places.pop("id")  # sites fill in ID numbers for some students only
    return places


def _attempt_rows(tab: Tab, places: dict[str, int], into: Collector) -> list[Row]:
    rows = []
    facts = [places[column] for column in ("email", "state", "time") if column in places]
    for row in tab.rows():
        student = people.person(row, places)
        lacks_facts = facts and not any(map(row.at, facts))
        if student.id and not lacks_facts and not people.is_summary(student):
            rows.append(row)
        else:
            into.notes.row(tab.sheet, row.line, SUMMARY if student.id else NO_STUDENT)
    return rows
