"""A course's imports and quizzes: list them, and undo an import."""

from dataclasses import dataclass
from datetime import datetime

from reread.course.content.remarking import marks_after
from reread.course.derive.rebuild import derive, refit
from reread.errors import InputError
from reread.messages import Message
from reread.progress import Progress, silent
from reread.store import Snapshot, Store, imports, quizzes, undo, work
from reread.store.draft import Draft
from reread.store.imports import Import
from reread.store.quizzes import Quiz


@dataclass(frozen=True, slots=True)
class Undone:
    """The import that was undone. `notes` say which of its answers stay, and why."""

    number: int
    kind: str
    name: str
    time: datetime
    counts: dict[str, int]
    notes: list[str]


def list_imports(store: Store) -> list[Import]:
    """The course's imports, oldest first, with the undone ones."""
    return imports.listed(store)


def list_quizzes(store: Store) -> list[Quiz]:
    """The quizzes that have answers, in the order in which they came."""
    return quizzes.listed(store)


def undo_import(store: Store, number: int | None = None, *, progress: Progress = silent) -> Undone:
    """Void an import, or the last one. Work that another import's file also held stays."""
    with store.changing() as base:
        standing = [entry for entry in imports.listed(store) if entry.state == "published"]
        entry = _undoable(store, standing, number)
        after = store.snapshot_without(entry.key)
        notes = [_stay(entry, *held) for held in undo.holders(store, entry.key).items()]
        undo.hand_on_work(store, entry.key)
        heir = _heir(store, entry, base, after, standing[0])
        draft = Draft(base if heir else after)
        derive(draft, base, progress)
        undo.void(store, entry.key, draft, heir, marks_after(store, base, draft.base))
        refit(store)
    return Undone(entry.number, entry.kind, entry.name, entry.time, entry.counts, notes)


def _undoable(store: Store, standing: list[Import], number: int | None) -> Import:
    entry = (
        standing[-1] if number is None else next((e for e in standing if e.number == number), None)
    )
    if entry is None:
        problem = Message("There is no import {number} to undo.", number=number)
        raise InputError(problem.with_hint("`reread status` lists them."))
    if entry.kind == "start":
        problem = Message("The course's start can't be undone.")
        raise InputError(problem.with_hint("`reread remove` takes content out."))
    later = None if entry.kind == "results" else undo.later_change(store, entry.key)
    if entry.kind == "repair":  # a later one may have moved the same answers
        repairs = (e.number for e in standing if e.kind == "repair" and e.number > entry.number)
        later = max(repairs, default=later)
    if later:
        problem = Message(
            "Import {later} builds on import {number}. Undo that one first.",
            later=later,
            number=entry.number,
        )
        raise InputError(problem)
    return entry


def _heir(
    store: Store, entry: Import, base: Snapshot, after: Snapshot, first: Import
) -> int | None:
    """The key of the import that takes over the questions of undone results, if any must stay."""
    if not (gone := base.parts.keys() - after.parts.keys()):
        return None
    answered = work.answered_exercises(store, apart_from=entry.key)
    users = [answered[key] for key in gone if key in answered]
    if entry.kind == "results" and (users or undo.later_change(store, entry.key)):
        return max(filter(None, users), default=first.key)
    if users:
        problem = Message(
            "Questions of import {number} have answers. Undo those results first.",
            number=entry.number,
        )
        raise InputError(problem.with_hint("Or take the questions out with `reread remove`."))
    return None


def _stay(entry: Import, other: int, answers: int) -> str:
    return Message.plural(
        "{n:,} answer of import {number} still counts, since import {other} has it too. "
        "To take it out, undo that one as well.",
        "{n:,} answers of import {number} still count, since import {other} has them too. "
        "To take them out, undo that one as well.",
        answers,
        number=entry.number,
        other=other,
    )
