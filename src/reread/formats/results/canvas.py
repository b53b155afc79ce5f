"""Canvas's student analysis, from Classic Quizzes and New Quizzes."""

import re

from reread.formats.results.collector import Collector
from reread.formats.results.headers import SITTING_COLUMNS
from reread.formats.results.options import ResultOptions
from reread.formats.results.roles import Question, Roles, Tab, first_header
from reread.formats.results.sittings import infer_maximums, read_answers, submissions
from reread.formats.tables.columns import Columns, bare
from reread.formats.tables.sheets import Sheet
from reread.formats.tables.table import Row
from reread.formats.tables.values import narrow, number, without_html
from reread.messages import Message

_COLUMNS = Columns(
    {
        **SITTING_COLUMNS.patterns,
        "id": ("id",),
        "aliases": ("sisid",),
        "class": ("section(names)?|sektion|abschnitt",),
        "time": (*SITTING_COLUMNS.patterns["time"], "inlämnat|eingereicht|abgegeben"),
    }
)


def find(sheet: Sheet, options: ResultOptions) -> Tab | None:
    return first_header(sheet, lambda row: _classic(row) or _new(row))


def read(tabs: list[Tab], into: Collector) -> None:
    for tab in tabs:
        roles = _classic_roles(tab, into) if _classic(tab.header) else _new_roles(tab)
        sittings = submissions(tab, roles, into, tab.sheet.name if len(tabs) > 1 else "")
        infer_maximums(tab, roles, sittings, into.options)
        pending = _not_yet_graded(roles, [row for row, _ in sittings])
        read_answers(tab, roles, sittings, into, pending)


def _roles(tab: Tab, questions: list[Question]) -> Roles:
    """A question that a student didn't draw has empty cells."""
    start = min(questions[0].columns.values())
    places = _COLUMNS.places(tab.header.cells[:start])
    return Roles(places, questions, exported=True, empty="not-shown")


def _classic(header: Row) -> list[Question]:
    """A question's headers are "id: text" and its points."""
    questions = [
        Question(found[1], {"response": i, "score": i + 1}, without_html(found[2]).strip(), most)
        for i in range(len(header.cells) - 1)
        if header.cells[i].lstrip()[:1].isdigit()
        and not header.cells[i].isdigit()
        and (found := re.fullmatch(r"(\d+):( .*|)", narrow(header.at(i))))
        and (most := number(header.at(i + 1))) is not None
    ]
    return questions if questions and questions[0].columns["response"] > 1 else []


def _classic_roles(tab: Tab, into: Collector) -> Roles:
    """The counts of right and wrong answers, and the total, end the row."""
    roles = _roles(tab, _classic(tab.header))
    used, names = roles.by_column(), [bare(cell[:20]) for cell in tab.header.cells]
    last = max(column for column, name in enumerate(names) if name)
    counts = names.index("ncorrect") if "ncorrect" in names[: last - 1] else last - 2
    strays = [
        column
        for column, header in enumerate(tab.header.texts()[:counts])
        if column not in used
        and not (_COLUMNS.match(header) or re.fullmatch(r"\w+_(id|account)", header, re.I))
    ]
    for column in strays:
        into.skip_column(tab, column, Message("not headed by a question's id and then its points"))
    lacks_a_question = any(number(tab.header.at(column)) is not None for column in strays)
    if max(used) < counts and not lacks_a_question:
        roles.places["total"] = counts + 2
        if names[counts] == "ncorrect" or max(used) + 1 == counts:
            roles.places["right"] = counts
    return roles


def _new(header: Row) -> list[Question]:
    """A question's headers are ItemID, ItemType, its text, EarnedPoints and Status."""
    names = [bare(cell[:20]) for cell in header.cells]
    return [
        Question(
            "", {"label": i, "response": i + 2, "score": i + 3, "state": i + 4}, header.at(i + 2)
        )
        for i in range(len(names) - 4)
        if (names[i], names[i + 3]) == ("itemid", "earnedpoints")
    ]


def _new_roles(tab: Tab) -> Roles:
    """New Quizzes state only the whole quiz's points."""
    roles = _roles(tab, _new(tab.header))
    rows = list(tab.rows())
    for question in roles.questions:
        ids = (row.at(question.columns["label"]) for row in rows)
        question.id = next(filter(None, ids), question.text)
    names = [bare(cell[:20]) for cell in tab.header.cells]
    for kind, name in (("possible", "pointspossible"), ("total", "overallscore")):
        if name in names:
            roles.places[kind] = names.index(name)
    return roles


def _not_yet_graded(roles: Roles, rows: list[Row]) -> set[tuple[int, str]]:
    """Find the line and question of each answer that waits for its mark.

    Canvas gives such an answer 0 points, but counts it among the correct ones. So each row shows
    how many of its zeros wait, and the rows together show which questions those can be. A zero
    that could be either is taken to wait, since a wrong answer that isn't one does more harm.
    """
    if "right" not in roles.places:
        return set()
    marked = [q for q in roles.questions if {"score", "response"} <= q.columns.keys()]
    zeros: dict[int, set[str]] = {}
    waiting: dict[int, float] = {}
    for row in rows:
        points = {q: number(row.at(q.columns["score"])) for q in marked}
        earned = sum(bool(value) for value in points.values())
        waiting[row.line] = (number(row.at(roles.places["right"])) or 0) - earned
        zeros[row.line] = {q.id for q in marked if points[q] == 0 and row.at(q.columns["response"])}
    by_key = {name for line, names in zeros.items() if waiting[line] <= 0 for name in names}
    by_hand: set[str] = set()
    for _ in range(2):  # what one row settles can settle another
        for line, names in zeros.items():
            if len(names - by_key) <= waiting[line]:
                by_hand |= names - by_key
            elif len(names & by_hand) >= waiting[line]:
                by_key |= names - by_hand
    essays = [question for question in marked if question.id in by_hand]
    pending = {
        (row.line, question.id)
        for row in rows
        for question in essays
        if number(row.at(question.columns["score"])) == 0
        and not row.at(question.columns["response"])
    }
    for line, names in zeros.items():
        if waiting[line] > 0:
            # A row that no such question explains has an essay whose zero was given elsewhere.
            unexplained = len(names) == waiting[line]
            pending |= {(line, name) for name in (names if unexplained else names - by_key)}
    return pending
