"""A quiz from Google Forms or Microsoft Forms, with the points of each question.

Google's columns for a question are Q, "Q [Score]" and "Q [Feedback]". Microsoft's are Q,
"Points - Q" and "Feedback - Q". Google's linked sheet has only the responses, and is read as any
sheet with a row for each student.
"""

import re
from itertools import pairwise

from reread.formats.io.ids import Ids
from reread.formats.results.collector import Collector
from reread.formats.results.headers import SITTING_COLUMNS, asked_for, is_grand_total
from reread.formats.results.options import ResultOptions
from reread.formats.results.roles import Question, Roles, Tab, first_header
from reread.formats.results.sittings import NO_POINTS, infer_maximums, read_answers, submissions
from reread.formats.tables import people
from reread.formats.tables.sheets import Sheet
from reread.formats.tables.table import Row

_SCORE = "(?:score|points|poäng|punkte|punktzahl)"
_SCORE_HEADER = re.compile(rf"(.+?) ?\[{_SCORE}\]|{_SCORE} [-–] (.+)", re.IGNORECASE)


def find(sheet: Sheet, options: ResultOptions) -> Tab | None:
    def fits(header: Row) -> bool:
        columns = [question.columns["score"] for question in _questions(header)]
        dated = bool(columns) and "time" in SITTING_COLUMNS.places(header.cells)
        return dated or any("/" in row.at(i) for i in columns for row in sheet.top)

    return first_header(sheet, fits)


def read(tabs: list[Tab], into: Collector) -> None:
    for tab in tabs:
        roles = _roles(tab, into)
        sittings = submissions(tab, roles, into, tab.sheet.name if len(tabs) > 1 else "")
        infer_maximums(tab, roles, sittings, into.options)
        read_answers(tab, roles, sittings, into)


def _roles(tab: Tab, into: Collector) -> Roles:
    """A question that a form's branches led a student past has empty cells."""
    rows, ids, questions = list(tab.rows()), Ids(), _questions(tab.header)
    scored = [q for q in questions if any(_has_points(row.at(q.columns["score"])) for row in rows)]
    for question in scored:
        question.id = ids.for_content("f", question.text.casefold())
    taken = {column for question in scored for column in question.columns.values()}
    taken |= {question.columns["score"] for question in questions}
    places = _places(tab.header, rows, taken)
    for question in questions:
        if not question.id and question.columns.get("response") not in places.values():
            into.skip_column(tab, question.columns["score"], NO_POINTS)
    return Roles(places, scored, empty="not-shown")


def _has_points(cell: str) -> bool:
    return bool(cell) and not re.search(r"/ ?0([.,]0+)?$", cell)


def _questions(header: Row) -> list[Question]:
    """In a language that is not known here, the score is the first column with brackets."""
    if not any(re.search(r"\]| [-–] ", cell) for cell in header.cells):
        return []
    cells = header.texts()
    named = {
        i: found[1] or found[2]
        for i, cell in enumerate(cells)
        if (found := _SCORE_HEADER.fullmatch(cell))
    }
    texts = named or {
        i: before
        for i, (before, cell) in enumerate(pairwise(cells), 1)
        if before and cell.startswith(f"{before} [") and cell.endswith("]")
    }
    positions = {cell: i for i, cell in enumerate(cells)}
    questions = []
    for column, text in texts.items():
        response = column - 1 if column and cells[column - 1] == text else positions.get(text)
        columns = {"score": column} | ({} if response is None else {"response": response})
        questions.append(Question("", columns, text))
    return questions


def _places(header: Row, rows: list[Row], taken: set[int]) -> dict[str, int]:
    """Find who answered and when. Microsoft's ID only numbers the rows.

    A form that anyone may answer leaves its built-in name and address empty, and asks for its own.
    """
    cells = header.texts()
    has_start = "start time" in map(str.lower, cells)
    for column, cell in enumerate(cells):
        unused = all(row.at(column).lower() in ("", *people.ANONYMOUS) for row in rows)
        is_row_number = cell.lower() == "id" and (column == 0 or has_start)
        if column in taken or unused or is_row_number or re.search(r"\]$| [-–] ", cell):
            cells[column] = ""
    places = asked_for(cells, SITTING_COLUMNS.places(cells))
    if total := next((i for i, cell in enumerate(cells) if is_grand_total(cell)), None):
        places["total"] = total
    return {"time": 0} | places if 0 not in places.values() else places
