"""A quiz from Google Forms or Microsoft Forms.

Google's columns for a question are Q, "Q [Score]" and "Q [Feedback]". Microsoft's are Q,
"Points - Q" and "Feedback - Q".
"""

import re
from itertools import pairwise
from typing import NamedTuple

from reread.formats.io.ids import Ids
from reread.formats.results.collector import Collector, Sitting, Tab, first_header
from reread.formats.results.exports import submissions
from reread.formats.results.headers import SITTING_COLUMNS
from reread.formats.results.marks import MarkError, Marks
from reread.formats.results.options import ResultOptions
from reread.formats.tables.sheets import Sheet
from reread.formats.tables.table import Row

_SCORE = "(?:score|points|poäng|punkte|punktzahl)"
_SCORE_HEADER = re.compile(rf"(.+?) ?\[{_SCORE}\]|{_SCORE} [-–] (.+)", re.IGNORECASE)
# A form asks for these in its author's own words.
_ASKS_FOR = {
    "email": r"\be-?(mail|post)",
    "id": r"\b(student|pupil) (id|number)\b",
    "first": r"\b(first name|förnamn|vorname)\b(?!.*(last|surname|efternamn|nachname))",
    "last": r"^(?!.*(first|för|vor)).*\b(last name|surname|efternamn|nachname)\b",
    "name": r"(\bname|namn)\b|\bheter du|\bhei(ß|ss)t du",
    "class": r"\b(class|period|klass|klasse)\b",
}


class _Question(NamedTuple):
    text: str
    response_at: int | None
    score_at: int


def find(sheet: Sheet, options: ResultOptions) -> Tab | None:
    def fits(header: Row) -> bool:
        columns = [question.score_at for question in _questions(header)]
        dated = bool(columns) and "time" in SITTING_COLUMNS.places(header.cells)
        return dated or any("/" in row.at(i) for i in columns for row in sheet.top)

    return first_header(sheet, fits)


def read(tabs: list[Tab], into: Collector) -> None:
    for tab in tabs:
        rows, ids, questions = list(tab.rows()), Ids(), _questions(tab.header)
        scored = {
            question: ids.for_content("f", question.text.casefold())
            for question in questions
            if any(_has_points(row.at(question.score_at)) for row in rows)
        }
        places = _places(tab.header, questions, scored, into.options)
        for question in questions:
            if question in scored:
                into.describe(tab, scored[question], question.text)
            elif question.response_at not in places.values():
                into.skip_column(tab, question.score_at, "worth no points")
        marks = Marks(())
        for row, sitting in submissions(tab, places, into, tab.sheet.name * (len(tabs) > 1)):
            for question, exercise in scored.items():
                try:
                    _add(row, sitting, question, exercise, marks, into)
                except MarkError as problem:
                    raise tab.error(row.line, question.score_at, problem) from None


def _add(
    row: Row, sitting: Sitting, question: _Question, exercise: str, marks: Marks, into: Collector
) -> None:
    cell, response = row.at(question.score_at), row.at(question.response_at)
    waiting = not cell or cell.startswith(("--", "/"))
    if not waiting and (mark := marks.read(cell, into.options.most_points)):
        into.add(sitting, exercise, mark, response)
    elif cell or response:
        into.no_mark(sitting, question.text)


def _has_points(cell: str) -> bool:
    return bool(cell) and not re.search(r"/ ?0([.,]0+)?$", cell)


def _questions(header: Row) -> list[_Question]:
    """In a language that is not known here, the score is the first column with brackets."""
    if not any(re.search(r"\]| [-–] ", cell) for cell in header.cells):
        return []
    cells = [header.at(i) for i in range(len(header.cells))]
    named = {
        i: found[1] or found[2]
        for i, c in enumerate(cells)
        if (found := _SCORE_HEADER.fullmatch(c))
    }
    texts = named or {
        i: before
        for i, (before, cell) in enumerate(pairwise(cells), 1)
        if before and cell.startswith(f"{before} [") and cell.endswith("]")
    }
    positions = {cell: i for i, cell in enumerate(cells)}
    return [
        _Question(text, i - 1 if i and cells[i - 1] == text else positions.get(text), i)
        for i, text in texts.items()
    ]


def _places(
    header: Row, questions: list[_Question], scored: dict[_Question, str], options: ResultOptions
) -> dict[str, int]:
    """The columns that say who answered and when. Microsoft's ID only numbers the rows."""
    taken = {q.response_at for q in scored} | {q.score_at for q in questions}
    cells = [header.at(i) for i in range(len(header.cells))]
    cells = ["" if i in taken or re.search(r"\]$| [-–] ", c) else c for i, c in enumerate(cells)]
    if cells[0].lower() == "id" and not options.student:
        cells[0] = ""
    places = options.places(SITTING_COLUMNS, cells)
    if not places.keys() & {"name", "first", "student"}:
        for column, words in _ASKS_FOR.items():
            free = (i for i in range(len(cells)) if i not in places.values())
            found = next((i for i in free if re.search(words, cells[i][:200], re.I)), None)
            if found is not None:
                places.setdefault(column, found)
    return {"time": 0} | places if 0 not in places.values() else places
