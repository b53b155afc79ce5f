"""Exports with several columns for each question: ZipGrade, Blackboard and Gradescope.

Their headers join a question's number or name to a word for what the column holds, as in
"Stu1", "Possible Points 1" and "Essay - Max Points". A sheet headed that way is read alike.
"""

import re

from reread.formats.results.collector import Collector
from reread.formats.results.headers import MAXIMUM, WIDE_COLUMNS, is_grand_total
from reread.formats.results.marks import Marks
from reread.formats.results.options import ResultOptions
from reread.formats.results.roles import Question, Roles, Tab
from reread.formats.results.sittings import infer_maximums, read_answers, submissions
from reread.formats.tables import people
from reread.formats.tables.columns import Columns, bare
from reread.formats.tables.notes import UNUSED
from reread.formats.tables.roles import header_rows, places_of
from reread.formats.tables.sheets import Sheet
from reread.formats.tables.table import Row
from reread.formats.tables.values import narrow

_PARTS = Columns(
    {
        "response": ("stud?|(student|given)?(response|answer)|svar|antwort",),
        "key": ("(pri(mary)?)?key|(primary|correct|right)answer|rättsvar|facit|lösung",),
        "score": (
            "(auto|earned)?(score|points?|pts?)(earned)?|poäng|punkte",
            "(grade)?marks?|(is)?correct|result",
        ),
        "manual": ("manual(score|points)",),
        "most": (f"{MAXIMUM}|posspts?",),
        "text": ("question(text)?|text|frågetext|fragetext",),
        "label": ("questionid",),
        "submitted": ("submissiontime",),
        "late": ("lateness",),
    }
)
_NUMBER_FIRST = re.compile(r"((?:#|q|question )?\d{1,4}[a-z]?)[ _:.-]+(\D+)", re.IGNORECASE)
_NUMBER_LAST = re.compile(r"(\D+?)[ _]?(\d{1,4})")
_NAME_FIRST = re.compile(r"(.+) - (\D+)")
_EXPORTS = {
    "stu1": "ZipGrade export",
    "1primaryanswer": "ZipGrade export",
    "autoscore1": "Blackboard test results",
}


def find(sheet: Sheet, options: ResultOptions) -> Tab | None:
    if "question" in options.named.values():  # a row for each answer, then
        return None
    for row in header_rows(sheet, options.named):
        if _questions(row) and people.names_someone(places_of(WIDE_COLUMNS, row, options.named)):
            return Tab(sheet, row)
    return None


def read(tabs: list[Tab], into: Collector) -> None:
    for tab in tabs:
        roles = _roles(tab)
        sittings = submissions(tab, roles, into, tab.sheet.name if len(tabs) > 1 else "")
        used = roles.by_column()
        for column in range(len(tab.header.cells)):
            if column not in used and not _part(tab.header.at(column)):
                into.skip_column(tab, column, UNUSED)
        infer_maximums(tab, roles, sittings, into.options)
        read_answers(tab, roles, sittings, into)


def _roles(tab: Tab) -> Roles:
    questions = _questions(tab.header)
    taken = {column for question in questions for column in question.columns.values()}
    cells = ["" if i in taken else text for i, text in enumerate(tab.header.texts())]
    roles = Roles(WIDE_COLUMNS.places(cells), questions)
    for column, text in enumerate(cells):
        if is_grand_total(text):
            roles.places.setdefault("total", column)
        elif re.fullmatch(f"{MAXIMUM}|possiblepts", bare(text)):
            roles.places.setdefault("possible", column)
    names = {bare(cell[:40]) for cell in tab.header.cells}
    roles.layout = next((name for header, name in _EXPORTS.items() if header in names), "")
    if any("late" in question.columns for question in questions):
        roles.layout, roles.empty = "Gradescope course grades", "absent"
    roles.exported = bool(roles.layout)
    for question in questions:
        _check_marks(question, tab)
    return roles


def _check_marks(question: Question, tab: Tab) -> None:
    """A column named like marks that holds none is left to the key, or to the bank."""
    if {"score", "response"} <= question.columns.keys():
        cells = [row.at(question.columns["score"]) for row in tab.top()]
        if Marks(cells).share(cells) < 0.5:
            del question.columns["score"]


def _part(header: str) -> tuple[str, str, int] | None:
    """Split a header into its question, what the column holds, and how good a name that is."""
    if found := _NUMBER_FIRST.fullmatch(header) or _NAME_FIRST.fullmatch(header):
        name, word = found[1].lstrip("#"), found[2]
    elif found := _NUMBER_LAST.fullmatch(header):
        word, name = found[1], found[2]
    else:
        return None
    part = _PARTS.match(narrow(word))
    return (name, *part) if part else None


def _questions(header: Row) -> list[Question]:
    """Find the questions, if most of them have a mark or a key and some other column."""
    cells = [header.at(i) if len(cell) < 300 else "" for i, cell in enumerate(header.cells)]
    known = {cell: _part(cell) for cell in set(cells)}
    parts = [(*part, i) for i, cell in enumerate(cells) if (part := known[cell])]
    questions: dict[str, Question] = {}
    for name, kind, _, column in sorted(parts, key=lambda part: part[2:]):
        questions.setdefault(name, Question(name, {})).columns.setdefault(kind, column)
    for column, cell in enumerate(cells if questions else ()):
        if cell in questions:  # the name alone heads what its other columns don't hold
            columns = questions[cell].columns
            columns.setdefault("response" if columns.keys() & {"score", "key"} else "score", column)
    whole = [
        q for q in questions.values() if len(q.columns) > 1 and q.columns.keys() & {"score", "key"}
    ]
    if 2 * len(whole) <= len(questions):
        return []
    answered = [q for q in questions.values() if q.columns.keys() & {"score", "response"}]
    return sorted(answered, key=lambda question: min(question.columns.values()))
