"""A Google Forms quiz as CSV. A question has the columns Q, Q [Score] and Q [Feedback]."""

import re

from reread.formats import people
from reread.formats.ids import Ids
from reread.formats.results.collector import Collector, Tab, first_header
from reread.formats.results.exports import submissions
from reread.formats.results.headers import SITTING_COLUMNS
from reread.formats.results.marks import awarded
from reread.formats.results.options import ResultOptions
from reread.formats.sheets import Sheet
from reread.formats.table import Row
from reread.formats.values import points_of

# A form asks for these in its author's own words.
_ASKS_FOR = {
    "email": r"\be-?(mail|post)",
    "id": r"\b(student|pupil) (id|number)\b",
    "first": r"\b(first name|förnamn|vorname)\b(?!.*(last|surname|efternamn|nachname))",
    "last": r"^(?!.*(first|för|vor))(.*\b)?(last name|surname|efternamn|nachname)\b",
    "name": r"(\bname|namn)\b|\bheter du|\bhei(ß|ss)t du",
    "class": r"\b(class|period|klass|klasse)\b",
}


def find(sheet: Sheet, options: ResultOptions) -> Tab | None:
    return first_header(sheet, _questions)


def read(tabs: list[Tab], into: Collector) -> None:
    for tab in tabs:
        rows, ids = list(tab.rows()), Ids()
        scored = {
            column: ids.for_content("f", tab.header.at(column))
            for column in _questions(tab.header)
            if any(re.search(r"/ ?(0[.,])?0*[1-9]|^[\d.,]+$", row.at(column + 1)) for row in rows)
        }
        places = _places(tab.header, scored, into.options)
        for column in _questions(tab.header):
            if column in scored:
                into.describe(tab, scored[column], tab.header.at(column))
            elif column not in places.values():
                into.skip_column(tab, column, "worth no points")
        for row, sitting in submissions(tab, places, into, tab.sheet.name * (len(tabs) > 1)):
            for column, exercise in scored.items():
                cell = row.at(column + 1)
                points, most = points_of(cell) or (None, None)
                if points is not None and most:
                    into.add(sitting, exercise, awarded(points, most), row.at(column))
                elif cell[:1].isdigit() and most is None:
                    problem = (
                        f"{cell[:40]!r} is no score such as '1.00 / 1'. A spreadsheet may have "
                        "changed it: download the responses again, and give that file."
                    )
                    raise tab.error(row.line, column + 1, problem)
                elif cell or row.at(column):
                    into.no_mark(sitting, tab.header.at(column))


def _questions(header: Row) -> list[int]:
    """The words in brackets are in the form's language, so they are not looked at."""
    if not any("]" in cell for cell in header.cells):
        return []
    cells = [header.at(i) for i in range(len(header.cells))]
    return [
        i
        for i, cell in enumerate(cells[:-1])
        if cell
        and cells[i + 1].startswith(cell)
        and re.fullmatch(r" ?\[[^\W\d][^\]\d]*\]", cells[i + 1][len(cell) :])
    ]


def _places(header: Row, scored: dict[int, str], options: ResultOptions) -> dict[str, int]:
    cells = [header.at(i) for i in range(len(header.cells))]
    cells = ["" if i in scored or cell.endswith("]") else cell for i, cell in enumerate(cells)]
    places = options.places(SITTING_COLUMNS, cells)
    if not people.names_someone(places) or not places.keys() & {"name", "first", "student"}:
        for column, words in _ASKS_FOR.items():
            free = (i for i in range(len(cells)) if i not in places.values())
            found = next((i for i in free if re.search(words, cells[i], re.IGNORECASE)), None)
            if found is not None:
                places.setdefault(column, found)
    return {"time": 0} | places if 0 not in places.values() else places
