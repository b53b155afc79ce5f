"""Moodle's grades and responses reports, alone or together.

Both have a row for each attempt and columns for each slot of the quiz. The grades report has the
marks. Only the responses report can say which question was in a slot.
"""

import re
from collections import Counter

from reread.content import Exercise
from reread.errors import InputError
from reread.formats.io.source import Source
from reread.formats.results.collector import NO_MARK, Collector
from reread.formats.results.marks import Mark
from reread.formats.results.moodle_attempts import Attempt, Slot, find, has_marks, read_tab
from reread.formats.results.moodle_questions import (
    compare,
    is_blank,
    is_near,
    questions_of,
    rounds_to,
)
from reread.formats.results.options import DEFAULTS
from reread.formats.results.roles import Tab
from reread.formats.results.signs import may_be_table
from reread.formats.results.slot_ids import slot_id
from reread.formats.tables.sheets import read_sheets
from reread.formats.tables.values import missing_reason
from reread.messages import Message

__all__ = ["NoCommonAttemptError", "find", "read", "report_of"]

_COMPARED = 300
"""Attempts are compared in pairs, so only this many of them."""
_UNKNOWN = Message("its question is unknown: download the responses report with question text")


class NoCommonAttemptError(InputError):
    """A grades report and a responses report that are of different quizzes."""


def report_of(source: Source) -> str:
    """Tell whether a file is Moodle's "grades" report, its "responses" report, or neither."""
    try:
        tab = find(read_sheets(source)[0], DEFAULTS) if may_be_table(source) else None
    except InputError:
        return ""
    return "" if tab is None else "grades" if has_marks(tab) else "responses"


def read(tabs: list[Tab], into: Collector) -> None:
    attempts: dict[tuple[object, ...], Attempt] = {}
    paired = len(tabs) == 2 and has_marks(tabs[0]) != has_marks(tabs[1])
    for tab in tabs:
        quiz = tab.sheet.name if len(tabs) > 1 and not paired else ""
        read_tab(tab, quiz, attempts, into)
    if paired and not any(len(a.tabs) > 1 and a.unfinished != "absent" for a in attempts.values()):
        raise NoCommonAttemptError(
            Message(
                "{one} and {other} have no attempt in common. "
                "Download both reports from the same quiz.",
                one=tabs[0].sheet.where,
                other=tabs[1].sheet.where,
            )
        )
    if not any(map(has_marks, tabs)) and _has_penalties([*attempts.values()]):
        raise InputError(
            Message(
                "{where} is the responses report of a quiz with several tries or penalties, so "
                "its responses don't give Moodle's marks. Download the grades report too, and "
                "add the two together.",
                where=tabs[0].sheet.where,
            )
        )
    slots = [(name, slot) for a in attempts.values() for name, slot in a.slots.items()]
    questions = questions_of({slot.text: slot.key for _, slot in slots if slot.text})
    into.slots = into.slots or not questions
    keys = {(name, *sorted(re.split(r"[\s;]+", slot.key))) for name, slot in slots if slot.key}
    varied = {name for name, count in Counter(key[0] for key in keys).items() if count > 1}
    for attempt in attempts.values():
        sheet, line = attempt.sitting.sheet, attempt.sitting.line
        for name, slot in attempt.slots.items():
            question = questions.get(slot.text)
            if question or not (questions or name in varied):
                _add(attempt, name, slot, question, name in varied, into)
            else:
                into.notes.cell(sheet, line, name, NO_MARK if attempt.unfinished else _UNKNOWN)


def _has_penalties(attempts: list[Attempt]) -> bool:
    """Whether there are rows for single tries, or grades that the responses can't explain.

    One such grade may be a teacher's own deduction, but two show a rule.
    """
    graded = [attempt for attempt in attempts if attempt.grade is not None][:_COMPARED]
    wrong = [_not_right(attempt) for attempt in graded]
    short = 0
    for attempt, own in zip(graded, wrong, strict=True):
        # Without penalties, one who made only some of another's mistakes has no lower grade.
        worse = [other.grade or 0 for other, its in zip(graded, wrong, strict=True) if own <= its]
        short += (attempt.grade or 0) < max(worse) or not (own or attempt.full_marks)
    return short > 1 or any(attempt.tries for attempt in attempts)


def _not_right(attempt: Attempt) -> set[tuple[str, ...]]:
    """Each slot whose response is not the right answer shown, with its question's words."""
    return {
        (name, *sorted(slot.text.split()), *sorted(slot.response.split()))
        for name, slot in attempt.slots.items()
        if not slot.key or compare(slot.response, slot.key, "", chosen=False) < 1
    }


def _add(
    attempt: Attempt,
    name: str,
    slot: Slot,
    question: Exercise | None,
    varied: bool,
    into: Collector,
) -> None:
    """Add one slot. One whose key is `varied` among students may be a calculated question."""
    exercise, sitting = question.id if question else name, attempt.sitting
    if question:
        into.exercises.setdefault(exercise, question)
    response = "" if is_blank(slot.response) else " ".join(slot.response.split())
    # The same in both reports, so that a course can tell that they hold the same answers.
    own = slot_id(sitting.student, sitting.time, attempt.repeat, name) if sitting.time else ""
    if slot.mark:
        into.add(sitting, exercise, slot.mark, response, own)
    elif slot.cell is not None or attempt.unfinished or not response:
        reason = attempt.unfinished or missing_reason(slot.cell or "") or "pending"
        reason = "not-shown" if slot.most == 0 else reason
        note = reason != "blank"
        into.add_missing(sitting, exercise, reason, response, own=own, most=slot.most, note=note)
    elif slot.key:
        # The report shows one right answer, rounded. A full total proves that another was accepted.
        chosen = bool(question and question.choices)
        accepted = attempt.full_marks or (varied and not chosen and rounds_to(response, slot.key))
        if not (accepted or chosen) and is_near(response, slot.key):
            into.add_unmarked(sitting, exercise, response, own)
            return
        score = 1.0 if accepted else compare(slot.response, slot.key, slot.text, chosen)
        into.add(sitting, exercise, Mark(score), response, own)
        if score < 1:
            into.doubted.add((exercise, response))
    else:
        into.add_unmarked(sitting, exercise, response, own)
