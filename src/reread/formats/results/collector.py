"""Gathers what the layouts read from a file's tabs, and makes one Results of it."""

import math
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from operator import itemgetter
from typing import NamedTuple

from reread.content import Answer, Exercise, Place, Results, Student
from reread.errors import InputError
from reread.formats.results.marks import Mark
from reread.formats.results.options import ResultOptions
from reread.formats.tables.dates import AmbiguousDateError, DateError, Dates
from reread.formats.tables.notes import Notes
from reread.formats.tables.people import Register, has_only_a_name
from reread.formats.tables.sheets import Sheet
from reread.formats.tables.table import Row
from reread.formats.tables.values import number

NO_MARK = "no mark (absent, not asked or not yet graded), so not counted as wrong"
NO_STUDENT = "names no student"
SUMMARY = "a summary, not a student"


class Tab(NamedTuple):
    """A sheet in which a layout has found its header. Not `sure` if it could be something else."""

    sheet: Sheet
    header: Row
    sure: bool = True

    def rows(self) -> Iterator[Row]:
        return self.sheet.below(self.header)

    def place(self, line: int, column: int | None) -> str:
        header = self.header.at(column)[:40]
        return f"line {line}, column {header!r}" if header else f"line {line}"

    def error(self, line: int, column: int | None, problem: object) -> InputError:
        return InputError(f"{self.sheet.where}, {self.place(line, column)}: {problem}")


class Sitting(NamedTuple):
    """One student's go at a quiz, which in most exports is one row."""

    sheet: Sheet
    line: int
    student: str
    time: datetime | None = None
    quiz: str = ""


class Collector:
    def __init__(self, options: ResultOptions) -> None:
        self.options = options
        self.register = Register()
        self.notes = Notes()
        self.answers: list[Answer] = []
        self.unmarked: list[Answer] = []
        self.doubted: set[tuple[str, str]] = set()
        self.exercises: dict[str, Exercise] = {}
        self.slots = False
        self._sat: set[str] = set()

    def sitting(
        self, sheet: Sheet, line: int, student: Student, time: datetime | None, quiz: str = ""
    ) -> Sitting:
        """For exports, in which a student's second row is a second attempt."""
        known_as = self.register.enrol(student)
        if known_as in self._sat and has_only_a_name(student) and not quiz:
            why = "read as a second attempt; if it is a namesake's, add a column of ids"
            self.notes.row(sheet, line, why)
        self._sat.add(known_as)
        return Sitting(sheet, line, known_as, time, quiz)

    def add(
        self, sitting: Sitting, exercise: str, mark: Mark, response: str = "", own: str = ""
    ) -> None:
        """`own` is the id that the source has for the answer."""
        _, _, student, time, quiz = sitting
        score, points, most = mark
        self.answers.append(
            Answer(student, exercise, score, time, quiz, own, response, points, most)
        )

    def add_unmarked(self, sitting: Sitting, exercise: str, response: str, own: str = "") -> None:
        sheet, line, student, time, quiz = sitting
        self.unmarked.append(Answer(student, exercise, math.nan, time, quiz, own, response))
        why = "a response with no mark or key in the file; it counts only if the bank can mark it"
        self.notes.add(sheet, line, f"{exercise[:30]!r} on line {line}", why)

    def no_mark(self, sitting: Sitting, label: str, why: str = NO_MARK) -> None:
        self.notes.add(sitting.sheet, sitting.line, f"{label[:30]!r} on line {sitting.line}", why)

    def skip_column(self, tab: Tab, column: int, why: str) -> None:
        name = tab.header.at(column)[:40]
        what = f"column {name!r}" if name else f"column {column + 1}"
        self.notes.add(tab.sheet, tab.header.line, what, why)

    def describe(self, tab: Tab, exercise: str, text: str) -> None:
        if text and exercise not in self.exercises:
            place = Place(tab.sheet.file, tab.header.line, tab.sheet.name)
            self.exercises[exercise] = Exercise(exercise, text, place=place)

    def times(
        self, tab: Tab, rows: list[Row], column: int | None, clock: int | None = None
    ) -> list[datetime | None]:
        """Each row's time. A column with no dates at all, such as minutes taken, is left out."""
        cells = [f"{row.at(column)} {row.at(clock)}".strip() for row in rows]
        dates = Dates(cells.__iter__, self.options.dates)
        times: list[datetime | None] = []
        failed: list[InputError] = []
        for row, cell in zip(rows, cells, strict=True):
            try:
                times.append(dates.read(cell))
            except AmbiguousDateError as problem:
                raise tab.error(row.line, column, problem) from None
            except DateError as problem:
                failed.append(tab.error(row.line, column, problem))
        dated = any(time and time.year > 1971 for time in times)
        if failed and (dated or self.options.time):
            raise failed[0]
        if column is not None and not dated and (failed or any(times)):
            self.skip_column(tab, column, "holds no dates")
            return [None] * len(rows)
        return times

    def results(self, name: str) -> Results:
        students, renamed = self.register.finish()
        answers, unmarked = (
            _oldest_first(_renamed(each, renamed)) for each in (self.answers, self.unmarked)
        )
        exercises = tuple(self.exercises.values())
        skipped, doubted = self.notes.skipped(), frozenset(self.doubted)
        return Results(name, answers, students, exercises, self.slots, skipped, unmarked, doubted)


def attempt_of(row: Row, places: dict[str, int]) -> float:
    """The attempt's number, to order the rows of a file that has no times."""
    return number(row.at(places.get("attempt"))) or 0


def first_header(sheet: Sheet, fits: Callable[[Row], object]) -> Tab | None:
    return next((Tab(sheet, row) for row in sheet.top if fits(row)), None)


def _renamed(answers: list[Answer], ids: dict[str, str]) -> list[Answer]:
    if not ids:
        return answers
    return [a._replace(student=ids[a.student]) if a.student in ids else a for a in answers]


def _oldest_first(answers: list[Answer]) -> list[Answer]:
    """Keeps the file's order if it is right. An answer with no time stays after the one before."""
    latest: dict[str, datetime] = {}
    for answer in answers:
        if time := answer.time:
            if time < latest.get(answer.student, time):
                return [answer for _, answer in sorted(_timed(answers), key=itemgetter(0))]
            latest[answer.student] = time
    return answers


def _timed(answers: list[Answer]) -> Iterable[tuple[datetime, Answer]]:
    latest: dict[str, datetime] = {}
    for answer in answers:
        time = latest[answer.student] = answer.time or latest.get(answer.student, datetime.min)
        yield time, answer
