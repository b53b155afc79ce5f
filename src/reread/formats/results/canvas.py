"""Canvas's student analysis, from Classic Quizzes and New Quizzes."""

import html
import re
from typing import NamedTuple

from reread.formats.results.collector import Collector, Tab, first_header
from reread.formats.results.exports import submissions
from reread.formats.results.headers import SITTING_COLUMNS
from reread.formats.results.marks import awarded
from reread.formats.results.options import ResultOptions
from reread.formats.tables.columns import Columns, bare
from reread.formats.tables.sheets import Sheet
from reread.formats.tables.table import Row
from reread.formats.tables.values import narrow, number, says_no_mark

_COLUMNS = Columns(
    {
        **SITTING_COLUMNS.patterns,
        "id": ("id",),
        "aliases": ("sisid",),
        "class": ("section(names)?|sektion|abschnitt",),
        "time": (*SITTING_COLUMNS.patterns["time"], "inlämnat|eingereicht|abgegeben"),
    }
)


class _Question(NamedTuple):
    """`column` holds the response, and the next one the points."""

    column: int
    id: str
    text: str
    most: float | None


def find(sheet: Sheet, options: ResultOptions) -> Tab | None:
    return first_header(sheet, lambda row: _classic(row) or _new(row))


def read(tabs: list[Tab], into: Collector) -> None:
    for tab in tabs:
        classic = _classic(tab.header)
        questions = classic or _new(tab.header)
        places = into.options.places(_COLUMNS, tab.header.cells[: questions[0].column])
        found = submissions(tab, places, into, tab.sheet.name if len(tabs) > 1 else "")
        rows = [row for row, _ in found]
        if not classic:
            questions = _with_maximums(tab, questions, rows, into.options)
        pending = _not_yet_graded(tab.header, questions, rows)
        if classic:
            _skip_strays(tab, questions, into)
        for question in questions:
            if question.most:
                into.describe(tab, question.id, question.text)
            else:
                into.skip_column(tab, question.column, "worth no points")
        for row, sitting in found:
            for column, name, _, most in questions:
                points = number(row.at(column + 1))
                waiting = name in pending or (not classic and _says_ungraded(row.at(column + 2)))
                if most and points is not None and not waiting:
                    into.add(sitting, name, awarded(points, most), row.at(column))
                elif most and (row.at(column) or row.at(column + 1)):
                    into.no_mark(sitting, name)


def _classic(header: Row) -> list[_Question]:
    """A question's headers are "id: text" and its points. Three counts end the row."""
    questions = [
        _Question(i, found[1], html.unescape(found[2]).strip(), most)
        for i in range(len(header.cells) - 1)
        if header.cells[i].lstrip()[:1].isdigit()
        and (found := re.fullmatch(r"(\d+):( .*|)", narrow(header.at(i))))
        and (most := number(header.at(i + 1))) is not None
    ]
    return questions if questions and questions[0].column > 1 else []


def _skip_strays(tab: Tab, questions: list[_Question], into: Collector) -> None:
    """Columns that someone added or renamed, between the time and the three counts."""
    used = {question.column + i for question in questions for i in (0, 1)}
    for column in range(len(tab.header.cells) - 3):
        header = tab.header.at(column)
        is_fact = _COLUMNS.match(header) or re.fullmatch(r"\w+_(id|account)", header, re.I)
        if column not in used and not is_fact:
            into.skip_column(tab, column, "not headed by a question's id and then its points")


def _new(header: Row) -> list[_Question]:
    """A question's headers are ItemID, ItemType, its text, EarnedPoints and Status."""
    names = [bare(cell[:20]) for cell in header.cells]
    return [
        _Question(i + 2, "", header.at(i + 2), None)
        for i in range(len(names) - 3)
        if (names[i], names[i + 3]) == ("itemid", "earnedpoints")
    ]


def _says_ungraded(status: str) -> bool:
    return bool(status) and says_no_mark(status)


def _with_maximums(
    tab: Tab, questions: list[_Question], rows: list[Row], options: ResultOptions
) -> list[_Question]:
    """New Quizzes give only the whole quiz's points, from which each question's may follow."""
    best = [max((number(r.at(q.column + 1)) or 0 for r in rows), default=0) for q in questions]
    names = [bare(cell[:20]) for cell in tab.header.cells]
    total_at = names.index("pointspossible") if "pointspossible" in names else None
    total = number(rows[0].at(total_at)) if rows else 0
    if options.most_points:
        best = [options.most_points] * len(best)
    elif total is None or abs(sum(best) - total) > 0.01:
        shown = max((sum(bool(r.at(q.column + 1)) for q in questions) for r in rows), default=0)
        if total is None or abs(max(best) * shown - total) > 0.01:
            problem = "the file doesn't say what each question is worth. Give --max-points."
            raise tab.error(tab.header.line, None, problem)
        best = [max(best)] * len(best)
    ids = [next(filter(None, (r.at(q.column - 2) for r in rows)), q.text) for q in questions]
    return [q._replace(id=i, most=m) for q, i, m in zip(questions, ids, best, strict=True)]


def _not_yet_graded(header: Row, questions: list[_Question], rows: list[Row]) -> set[str]:
    """Canvas gives an ungraded essay 0 points, but counts it among the correct answers."""
    count_at = questions[-1].column + 2
    if bare(header.at(count_at)) != "ncorrect":
        return set()
    uncounted = [
        (number(row.at(count_at)) or 0)
        - sum(bool(number(row.at(q.column + 1))) or not q.most for q in questions)
        for row in rows
    ]
    return {
        q.id
        for q in questions
        if not any(number(row.at(q.column + 1)) for row in rows)
        and any(row.at(q.column) for row in rows)
        and all(extra > 0 for row, extra in zip(rows, uncounted, strict=True) if row.at(q.column))
    }
