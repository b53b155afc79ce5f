"""A table with a row for each answer. For speed, each distinct cell is read only once."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from itertools import groupby
from operator import itemgetter
from typing import Any, TypeVar, get_args

from reread.content import Answer, AnswerKind, Reading, Student
from reread.formats.results.collector import (
    NO_MARK,
    NO_STUDENT,
    SUMMARY,
    Collector,
    Sitting,
    Tab,
    attempt_of,
)
from reread.formats.results.headers import LONG_COLUMNS, is_wording
from reread.formats.results.marks import Mark, MarkError, Marks, split_maximum
from reread.formats.results.options import ResultOptions
from reread.formats.tables import people
from reread.formats.tables.columns import bare
from reread.formats.tables.dates import DateError, Dates
from reread.formats.tables.sheets import Sheet
from reread.formats.tables.table import Row
from reread.formats.tables.values import as_id, number

_MARKS = ("score", "correct", "points")
_READS = {"read", "reading", "view", "viewed"}
_Event = tuple[int, list[str], Answer | Reading]
_Key = TypeVar("_Key", bound=Hashable)
_Value = TypeVar("_Value")


class Memo(dict[_Key, _Value]):
    """Quicker than functools.cache, and makes equal cells share one value in memory."""

    def __init__(self, make: Callable[[_Key], _Value]) -> None:
        self._make = make

    def __missing__(self, key: _Key) -> _Value:
        value = self[key] = self._make(key)
        return value


def find(sheet: Sheet, options: ResultOptions) -> Tab | None:
    for row in sheet.top:
        places = _places(row, options)
        marked = any(column in places for column in _MARKS)
        if people.names_someone(places) and "exercise" in places:
            # A bank of questions may have the columns id or name, question and correct.
            sure = people.names_someone({c: 0 for c in places if c not in ("id", "name")})
            if marked or (sure and "response" in places):
                named = any(bare(row.at(places[c])) != c for c in ("id", "name") if c in places)
                return Tab(sheet, row, sure or named or _repeats(sheet, places))
    return None


def read(tabs: list[Tab], into: Collector) -> None:
    classes = people.tabs_are_classes({t.sheet: _students(t, into.options) for t in tabs})
    for tab in tabs:
        group, quiz = (tab.sheet.name, "") if classes else ("", tab.sheet.name * (len(tabs) > 1))
        reader = Events(tab, into, group, quiz)
        events: Iterable[_Event] = reader
        if "ticked" in reader.places:
            events = _one_for_each_try(events, reader.places)
        if "attempt" in reader.places and not reader.timed:
            events = sorted(events, key=lambda each: attempt_of(Row(*each[:2]), reader.places))
        answers = []
        for line, _, event in events:
            if isinstance(event, Answer):
                answers.append(event)
            else:
                into.notes.row(tab.sheet, line, "a reading, not an answer")
        if "time" in reader.places and not into.options.time and _are_durations(answers):
            into.skip_column(tab, reader.places["time"], "holds no dates; read as the time taken")
            answers = [answer._replace(time=None) for answer in answers]
        into.answers += answers


def _one_for_each_try(events: Iterable[_Event], places: dict[str, int]) -> Iterator[_Event]:
    """Brightspace writes a row for each choice, and repeats the question's mark on them all."""
    columns = [places.get(name) for name in ("exercise", "attempt")]
    for _, run in groupby(events, lambda e: (e[2].student, *map(Row(*e[:2]).at, columns))):
        rows = list(run)
        yield next((e for e in rows if e[1][places["ticked"]].lower() == "checked"), rows[0])


def _are_durations(answers: list[Answer]) -> bool:
    """Small numbers may count from the start of a log, but then no student's ever fall."""
    latest: dict[str, datetime] = {}
    falls = False
    for answer in answers:
        if time := answer.time:
            if time.year > 1971:
                return False
            falls = falls or time < latest.get(answer.student, time)
            latest[answer.student] = time
    return falls or (bool(latest) and len(latest) == len(answers))


class Events:
    """The answers and readings of one tab in its own order, each with its line and its cells."""

    def __init__(self, tab: Tab, into: Collector, group: str = "", quiz: str = "") -> None:
        self._tab, self._into, self._group, self._quiz = tab, into, group, quiz
        self.places = places = _places(tab.header, into.options)
        if {"id", "student"} <= places.keys() and not into.options.student:
            self._drop_row_numbers()
        if "time" in places and "date" not in places and self._holds_only_clocks():
            del places["time"]
        self.timed = "time" in places or "date" in places
        self._mark_at = self._mark_column()
        if "most" in places and self._is_right_or_wrong():
            del places["most"]
        header = tab.header.at(self._mark_at)
        percent = re.search("%|percent|pro[cz]ent", header, re.IGNORECASE)
        self._most = 100 if percent else split_maximum(header)[1] or into.options.most_points
        self._marks: Marks | None = None
        used = {*places.values()}
        for column in range(len(tab.header.cells)):
            if column not in used and any(
                row.at(column) for row in tab.sheet.top if row.line > tab.header.line
            ):
                into.skip_column(tab, column, "not a column that Reread uses")

    def __iter__(self) -> Iterator[_Event]:
        tab, places = self._tab, self.places
        who, students = self._lookup(tuple(people.PERSON_COLUMNS.patterns), self._student)
        what, exercises = self._lookup(("exercise", "text"), self._exercise)
        how, marks = self._lookup(("mark", "most", "points", "event"), self._mark)
        rest, details = self._lookup(("quiz", "concepts", "kind", "response"), self._details)
        when = self._time_cell()
        time_of = Dates(lambda: (when(row.cells) for row in tab.rows()), self._into.options.dates)
        timed, id_at = self.timed, places.get("answer_id")
        make: Callable[..., Answer] = tuple.__new__  # skips a call in Python for each row
        for line, cells in tab.rows():
            exercise = exercises[what(cells)]
            student = exercise and students[who(cells)]
            if not student:
                self._skip(Row(line, cells))
                continue
            try:
                mark = marks[how(cells)]
                time = time_of.read(when(cells)) if timed else None
            except MarkError as problem:
                raise tab.error(line, self._mark_at, problem) from None
            except DateError as problem:
                raise tab.error(line, places.get("date", places.get("time")), problem) from None
            quiz, concepts, kind, response = details[rest(cells)]
            if isinstance(mark, Mark):
                score, points, most = mark
                own = "" if id_at is None else cells[id_at].strip()
                fields = (
                    student, exercise, score, time, quiz, own, response, points, most, concepts,
                    kind,
                )  # fmt: skip
                yield line, cells, make(Answer, fields)
            elif mark == "read":
                seconds = number(cells[places["seconds"]]) if "seconds" in places else None
                yield line, cells, Reading(student, exercise, seconds or 0.0, time)
            elif response and self._mark_at is None:
                sitting = Sitting(tab.sheet, line, student, time, quiz)
                self._into.add_unmarked(sitting, exercise, response)
            else:
                self._into.notes.row(tab.sheet, line, NO_MARK)

    def _lookup(
        self, columns: tuple[str, ...], read: Callable[[Row, dict[str, int]], _Value]
    ) -> tuple[Callable[[list[str]], Any], Memo[Any, _Value]]:
        """A way to pick some columns' cells from a row, and what each such pick means."""
        known = self.places | ({} if self._mark_at is None else {"mark": self._mark_at})
        present = [column for column in columns if column in known]
        places = {column: i for i, column in enumerate(present)}

        def meaning(key: str | tuple[str, ...]) -> _Value:
            return read(Row(0, [key] if isinstance(key, str) else list(key)), places)

        pick = itemgetter(*(known[column] for column in present)) if present else lambda _: ()
        return pick, Memo(meaning)

    def _student(self, row: Row, places: dict[str, int]) -> str:
        student = people.person(row, places)
        if not student.id or people.is_summary(student):
            return ""
        if self._group and not student.group:
            student = replace(student, group=self._group)
        return self._into.register.enrol(student)

    def _exercise(self, row: Row, places: dict[str, int]) -> str:
        name, text = as_id(row.at(places["exercise"])), row.at(places.get("text"))
        if bare(name) in ("total", "sum", "summa", "totalt", "summe", "gesamt"):
            return ""
        self._into.describe(self._tab, name or text, text or name * is_wording(name))
        return name or text

    def _mark(self, row: Row, places: dict[str, int]) -> Mark | str | None:
        if row.at(places.get("event")).lower() in _READS:
            return "read"
        text, stated = row.at(places.get("mark")), row.at(places.get("most"))
        most = number(stated) if stated else self._most
        if stated and most is None and text:
            raise MarkError(f"the maximum {stated[:40]!r} is no number. Correct it.")
        if self._marks is None and number(text) is None and text:
            column = self._mark_at or 0
            self._marks = Marks({row.cells[column] for row in self._tab.rows()})
        marks = self._marks or Marks(())
        if self._mark_at == self.places.get("score") and "points" in places and "most" in places:
            share = marks.read(text, self._most)
            points = number(row.at(places["points"]))
            return share and Mark(share.score, points, number(stated))
        return marks.read(text, most)

    def _details(self, row: Row, places: dict[str, int]) -> tuple[str, tuple[str, ...], str, str]:
        kind = row.at(places.get("kind")).lower()
        concepts = map(str.strip, re.split(r"\||;|~~", row.at(places.get("concepts"))))
        return (
            row.at(places.get("quiz")) or self._quiz,
            tuple(filter(None, concepts)),
            kind if kind in get_args(AnswerKind) else "marked",
            row.at(places.get("response")),
        )

    def _time_cell(self) -> Callable[[list[str]], str]:
        date, time = self.places.get("date"), self.places.get("time")
        if date is None or time is None:
            return itemgetter((time if date is None else date) or 0)
        # Beside a date, the time is the time of day, the whole moment again, or the time taken.
        return lambda cells: (
            cells[time]
            if len(cells[time]) > 12
            else f"{cells[date]} {cells[time] * (':' in cells[time])}".strip()
        )

    def _mark_column(self) -> int | None:
        """Of several columns of marks, the one that can give partial credit."""
        places, top = self.places, self._tab.sheet.top
        if self._into.options.score:
            return places["score"]
        if "score" in places and "most" not in places and "correct" in places:
            scores = [number(row.at(places["score"])) for row in top]
            if any(score and score > 1 for score in scores) and not self._into.options.most_points:
                return places["correct"]
        order = ("score", "points", "correct") if "most" in places else _MARKS
        return next((places[column] for column in order if column in places), None)

    def _holds_only_clocks(self) -> bool:
        """A time such as 09:30 with no date is of no use, and may be how long the answer took."""
        cells = (row.at(self.places["time"]) for row in self._tab.rows())
        return all(re.fullmatch(r"\d\d?:\d\d(:\d\d)?( ?[ap]m)?|", cell, re.I) for cell in cells)

    def _is_right_or_wrong(self) -> bool:
        """Whether 1 means right, whatever the question is worth."""
        column = self.places.get("correct")
        values = (number(row.at(column)) or 0 for row in self._tab.rows())
        return column == self._mark_at and all(value <= 1 for value in values)

    def _drop_row_numbers(self) -> None:
        """Beside `student`, a column `id` that never repeats numbers the rows."""
        column = self.places["id"]
        if bare(self._tab.header.cells[column]) == "id":
            seen: set[str] = set()
            for row in self._tab.rows():
                if row.cells[column] in seen:
                    return
                seen.add(row.cells[column])
            del self.places["id"]

    def _skip(self, row: Row) -> None:
        named = people.person(row, self.places)
        why = "names no question" if named.id else NO_STUDENT
        if people.is_summary(named):
            why = SUMMARY
        self._into.notes.row(self._tab.sheet, row.line, why)


def _places(header: Row, options: ResultOptions) -> dict[str, int]:
    """A column `question` is the question's id, or its text where another column has the id."""
    cells = [c if options.score else split_maximum(c.strip())[0] for c in header.cells]
    places = options.places(LONG_COLUMNS, cells)
    both = LONG_COLUMNS.locate(header.cells).get("question", [])
    if "question" in places:
        places.setdefault("text" if "exercise" in places else "exercise", places.pop("question"))
    if len(both) == 2 and places.get("exercise") == both[0]:
        places.setdefault("text", both[1])
    if "text" in places and not options.exercise:
        places.setdefault("exercise", places["text"])
    return places


def _repeats(sheet: Sheet, places: dict[str, int]) -> bool:
    """Whether names or questions come again, as they don't in a bank."""
    columns = [[row.at(places.get(c)) for row in sheet.top] for c in ("id", "name", "exercise")]
    filled = [[cell for cell in cells if cell] for cells in columns]
    return any(len(set(cells)) <= 0.7 * len(cells) for cells in filled if cells)


def _students(tab: Tab, options: ResultOptions) -> Iterator[Student]:
    places = _places(tab.header, options)
    for row in tab.rows():
        yield people.person(row, places)
