"""Check a file against itself: each row's marks must follow its total."""

import re
import shlex
from collections.abc import Iterable, Sequence
from statistics import median
from typing import NamedTuple

from reread.content import Answer, Results
from reread.errors import InputError
from reread.formats.results.marks import Mark, split_maximum
from reread.formats.results.roles import Tab
from reread.formats.tables.notes import some
from reread.formats.tables.roles import ROLES
from reread.formats.tables.values import points_of
from reread.messages import Message

_NAMED = 8
_CONVINCING = 0.8
"""A scale that the file doesn't state must fit this share of the rows."""


class Sum:
    """The points of one row. `rounding` is how far rounded marks can have moved the sum.

    `possible` counts blanks, and `attempted` doesn't. An `open` row has marks still to come.
    """

    __slots__ = ("attempted", "bonus", "open", "points", "possible", "rounding")

    def __init__(self, marks: Iterable[Mark] = (), blank: float = 0.0) -> None:
        self.points = self.attempted = self.rounding = self.bonus = 0.0
        for score, points, most in marks:
            points = score * (most or 1) if points is None else points
            self.points += points
            self.attempted += most or 1
            if points * 4 % 1:
                self.rounding += 0.05 if round(points, 1) == points else 0.005
        self.possible = self.attempted + blank
        self.open = False


class Compared(NamedTuple):
    """A row's sum beside its total, whose own `rounding` is half of its last decimal."""

    line: int
    sum: Sum
    total: float
    most: float | None
    rounding: float

    def follows(self, scale: float | None) -> bool:
        """Whether the total is the sum itself, or with a `scale` the sum out of that."""
        own = self.sum
        wholes = [whole for whole in (own.possible, own.attempted) if whole]
        for factor in [scale / whole for whole in wholes] if scale else [1.0]:
            for points in (own.points, own.points + own.bonus, max(own.points, 0)):
                slack = self.rounding + own.rounding * factor + 1e-9
                if abs(points * factor - self.total) <= slack:
                    return True
        return False


def compared(tab: Tab, column: int, rows: Iterable[tuple[int, str, Sum]]) -> list[Compared]:
    """Pair each row's sum with its cell of totals, leaving out those that lack either."""
    stated = split_maximum(tab.header.at(column))[1]
    found = []
    for line, cell, own in rows:
        if own.attempted and (total := points_of(cell)):
            decimals = re.match(r"[^.,/]*[.,](\d+)", cell)
            rounding = 0.5 * 10.0 ** -len(decimals[1] if decimals else "")
            found.append(Compared(line, own, total[0], total[1] or stated, rounding))
    return found


def mismatches(rows: Sequence[Compared]) -> tuple[list[Compared], int]:
    """Find the rows that miss their totals on the scale that fits best, and count those judged."""

    def failing(scale: float | None) -> list[Compared]:
        return [row for row in rows if not row.follows(scale)]

    if not (wrong := failing(None)):
        return [], len(rows)
    stated = next((row.most for row in rows if row.most), 100)
    options = [wrong, failing(stated)]
    shown = [row.total / row.sum.points * row.sum.possible for row in rows if row.sum.points > 0]
    if shown and ((scale := round(median(shown))) == 1 or len(shown) > 1):
        # Rounding to whole numbers hides too much on a small scale.
        coarse = scale < 5 and all(row.rounding == 0.5 for row in rows)
        if not coarse and len(wrong := failing(scale)) <= (1 - _CONVINCING) * len(rows):
            options.append(wrong)
    wrong = min(options, key=len)
    settled = [row for row in wrong if not row.sum.open]
    return settled, len(rows) - len(wrong) + len(settled)


def check(tab: Tab, column: int, rows: Iterable[tuple[int, str, Sum]]) -> list[Message]:
    """Refuse a tab in which most rows miss their totals, and warn of a few that do."""
    wrong, judged = mismatches(compared(tab, column, rows))
    header = tab.header.at(column)[:40]
    if 2 * len(wrong) > judged:
        problem = Message(
            "{where}: in {wrong:,} of {rows:,} rows the marks don't add up to the column "
            "{header!r}, so the columns were misread and nothing is stored. On {place} they make "
            "{points:g}, and the total is {total:g}. Check the role of each column.",
            where=tab.sheet.where,
            wrong=len(wrong),
            rows=judged,
            header=header,
            place=tab.place(wrong[0].line),
            points=round(wrong[0].sum.points, 2),
            total=wrong[0].total,
        )
        ignore = shlex.quote(f"{tab.names()[column]}=ignore")
        advice = (
            "`reread inspect` shows the roles, and --column 'HEADER=ROLE' changes one. If this "
            f"column is no total of these questions, give --column {ignore}."
        )
        raise InputError(problem.with_hint(advice, "column", choices=ROLES))
    if not wrong:
        return []
    warning = Message(
        "{where}: the marks don't add up to the column {header!r} on {places}. "
        "They were read as they stand: check them.",
        where=tab.sheet.where,
        header=header,
        places=some([tab.place(row.line) for row in wrong[:_NAMED]], len(wrong)),
    )
    return [warning]


def check_marked(results: Results, marked: Iterable[Answer]) -> list[Message]:
    """Check a file's totals once a bank's key has marked its responses.

    `marked` are the file's answers, under its own students' ids. The file doesn't say what each
    question is worth, so a total is judged exactly only if it is out of one point for each.
    """
    scores: dict[tuple[object, ...], list[float]] = {}
    for answer in marked:
        scores.setdefault((answer.student, answer.time, answer.quiz), []).append(answer.score)
    judged, wrong = 0, []
    for total in results.totals:
        own = scores.get((total.student, total.time, total.quiz), [])
        if len(own) != total.responses:
            continue
        judged += 1
        if total.most == total.questions:
            follows = abs(sum(own) - total.points) <= 0.5
        else:
            full = total.most is not None and total.points >= total.most
            follows = (min(own) == 1 or not full) and (any(own) or total.points <= 0)
        if not follows:
            wrong.append(Message("line {line}", line=total.line))
    if not wrong:
        return []
    problem = Message(
        "{file}: marked by the bank's key, the responses don't give the file's own totals on "
        "{places}. Check that the bank has the key that the quiz was marked with.",
        file=results.name,
        places=some(wrong[:_NAMED], len(wrong)),
    )
    if 2 * len(wrong) > judged:
        advice = "If the bank's key is the right one, ignore the totals: --column 'HEADER=ignore'."
        raise InputError(problem.with_hint(advice, "column", choices=ROLES))
    return [problem]
