"""A teacher's own sheet: a row for each student and a column for each question."""

import re
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from reread.formats.results import headers
from reread.formats.results.collector import Collector, Sitting, Tab, attempt_of
from reread.formats.results.marks import Mark, MarkError, Marks, same_answer, split_maximum
from reread.formats.results.wide_grid import find
from reread.formats.results.wide_rows import Body, sort_rows
from reread.formats.tables import people
from reread.formats.tables.values import number, points_of, says_no_mark

__all__ = ["find", "read"]


class _Question(NamedTuple):
    """`marks` has the meaning of each cell, and is None where the cells are responses."""

    column: int
    id: str
    most: float | None
    key: str
    marks: dict[str, Mark | None] | None = None


def read(tabs: list[Tab], into: Collector) -> None:
    grids = [_Grid(tab, into) for tab in tabs]
    names = {g.tab.sheet: [student for _, student in g.body.students] for g in grids}
    classes = people.tabs_are_classes(names)
    for grid in grids:
        name = grid.tab.sheet.name
        grid.read(group=name if classes else "", quiz="" if classes or len(tabs) == 1 else name)


class _Grid:
    def __init__(self, tab: Tab, into: Collector) -> None:
        self.tab, self._into = tab, into
        self._places = into.options.places(headers.SITTING_COLUMNS, tab.header.cells)
        self._columns = []
        for column in range(len(tab.header.cells)):
            header = tab.header.at(column)
            if column in self._places.values():
                continue
            if headers.is_aside(header) or headers.SITTING_COLUMNS.match(header):
                into.skip_column(tab, column, "a total, grade or remark, not a question")
            elif header:
                self._columns.append(column)
            elif any(row.at(column) for row in tab.rows()):
                into.skip_column(tab, column, "has no header")
        self.body: Body = sort_rows(tab, self._places, self._columns, into)
        self.body.students.sort(key=lambda each: attempt_of(each[0], self._places))
        self._rows = [row for row, _ in self.body.students]
        self._cells = {column: [row.at(column) for row in self._rows] for column in self._columns}

    def read(self, group: str, quiz: str) -> None:
        into, places, questions = self._into, self._places, self._questions()
        date, time = places.get("date"), places.get("time")
        times = into.times(self.tab, self._rows, time if date is None else date, self._clock())
        seen: Counter[tuple[object, ...]] = Counter()
        for i, (row, student) in enumerate(self.body.students):
            student = replace(student, group=student.group or group)
            name = row.at(places.get("quiz")) or quiz
            occasion = (times[i], name, row.at(places.get("attempt")))
            key = (people.identity(student), student.group, *occasion)
            if seen[key] and people.has_only_a_name(student):
                known_as = into.register.enrol(student, namesake=seen[key])
                sitting = Sitting(self.tab.sheet, row.line, known_as, times[i], name)
                why = "read as another student of the same name; if it is a retake, add the dates"
                into.notes.add(self.tab.sheet, row.line, self.tab.place(row.line, None), why)
            else:
                sitting = into.sitting(self.tab.sheet, row.line, student, times[i], name)
            seen[key] += 1
            for question in questions:
                if cell := self._cells[question.column][i]:
                    self._add(sitting, question, cell)

    def _clock(self) -> int | None:
        """The column with the time of day, where another has the date."""
        time = self._places.get("time") if "date" in self._places else None
        return time if all(":" in row.at(time)[:3] for row in self._rows if row.at(time)) else None

    def _add(self, sitting: Sitting, question: _Question, cell: str) -> None:
        into = self._into
        if question.marks is not None and (mark := question.marks[cell]):
            into.add(sitting, question.id, mark)
        elif question.key and same_answer(cell, question.key):
            into.add(sitting, question.id, Mark(1.0), cell)
        elif question.marks is not None or says_no_mark(cell):
            into.no_mark(sitting, question.id)
        elif question.key:
            into.add(sitting, question.id, Mark(0.0), cell)
        else:
            into.add_unmarked(sitting, question.id, cell)

    def _questions(self) -> list[_Question]:
        columns = self._labelled()
        marks = Marks({cell for q in columns if not q.key for cell in self._cells[q.column]})
        worded = {q.column for q in columns if not q.key and self._holds_words(q, marks)}
        asked = {q.column for q in columns if headers.is_label(q.id) or headers.is_wording(q.id)}
        asked -= {c for c in worded if all(cell[-1:] in "?" for cell in self._cells[c])}
        # Among choices and typed answers, True and 42 are responses too.
        responses = 2 * len(worded & asked) >= len(asked) > 0
        questions: list[_Question] = []
        for question in columns:
            stray = question.column not in asked and 2 * len(asked) >= len(columns)
            if question.key or (question.column in (asked if responses else worded & asked)):
                questions.append(question)
            elif question.column in worded or responses:
                self._into.skip_column(self.tab, question.column, "holds no marks")
            elif stray and self._is_no_question(question, questions):
                self._into.skip_column(self.tab, question.column, "a number, but not a mark")
            else:
                questions.append(question._replace(marks=self._read_marks(question, marks)))
        self._describe(questions)
        return questions

    def _labelled(self) -> list[_Question]:
        header, body = self.tab.header, self.body
        labels = [split_maximum(header.at(column)) for column in self._columns]
        if len({label for label, _ in labels}) < len(labels):  # 2(1) and 2(2) are parts
            labels = [split_maximum(header.at(column), implied=False) for column in self._columns]
        questions = []
        for column, (label, most) in zip(self._columns, labels, strict=True):
            if body.maximums and not says_no_mark(stated := body.maximums.at(column)):
                found = points_of(stated.lstrip("/( ").rstrip(")"))
                if found is None and headers.is_label(label):
                    problem = f"the maximum {stated[:40]!r} is no number. Correct it."
                    raise self.tab.error(body.maximums.line, column, problem)
                most = found[0] if found else most
            short = re.sub("[ _](score|points|marks|poäng|punkte)$", "", label, flags=re.IGNORECASE)
            label = short if headers.is_label(short) else label
            most = self._into.options.most_points if most is None else most
            questions.append(
                _Question(column, label, most, body.key.at(column) if body.key else "")
            )
        return questions

    def _holds_words(self, question: _Question, marks: Marks) -> bool:
        return marks.share(self._cells[question.column]) < 0.5

    def _is_no_question(self, question: _Question, before: list[_Question]) -> bool:
        """Whether an oddly named column adds up the ones before it, or can't be marks."""
        values = [number(cell) or 0.0 for cell in self._cells[question.column]]
        if question.most is None and max(values, default=0) > 1:
            return True
        parts = zip(*(self._cells[q.column] for q in before), strict=True)
        sums = [sum(number(cell) or 0.0 for cell in cells) for cells in parts]
        adds_up = len(before) > 1 and len(values) > 1 and any(values)
        return adds_up and all(abs(a - b) < 1e-6 for a, b in zip(values, sums, strict=True))

    def _read_marks(self, question: _Question, marks: Marks) -> dict[str, Mark | None]:
        meanings: dict[str, Mark | None] = {}
        for row, cell in zip(self._rows, self._cells[question.column], strict=True):
            if cell not in meanings:
                try:
                    meanings[cell] = marks.read(cell, question.most)
                except MarkError as problem:
                    raise self.tab.error(row.line, question.column, problem) from None
        return meanings

    def _describe(self, questions: list[_Question]) -> None:
        seen: set[str] = set()
        for question in questions:
            if question.id in seen:
                problem = "two questions have this name. Give each its own, such as 2a and 2b."
                raise self.tab.error(self.tab.header.line, question.column, problem)
            seen.add(question.id)
            text = self.body.wording.at(question.column) if self.body.wording else ""
            wording = text if headers.is_wording(text) else question.id
            if headers.is_wording(wording):
                self._into.describe(self.tab, question.id, wording)
