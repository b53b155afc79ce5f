"""The slow use cases as background jobs. Each gives its `notes`, or the `file` that it made."""

import shutil
from collections.abc import Sequence
from functools import reduce
from pathlib import Path
from typing import Any

from reread.course import lifecycle, managing
from reread.course.advice import libraries, library_sources
from reread.course.content import contents, outlines, scope
from reread.course.exports import export
from reread.course.exports.report import report
from reread.course.importing import history
from reread.course.outcome import Count, Outcome
from reread.course.repair import suspects
from reread.course.roster import classroom, erasure
from reread.errors import InputError
from reread.jobs.worker import JobContext
from reread.messages import Message
from reread.store import people

Result = dict[str, Any]


def undo(context: JobContext, number: int) -> Result:
    return {"notes": history.undo_import(context.store, number, progress=context.progress).notes}


def relink(context: JobContext, language: str, method: str) -> Result:
    lifecycle.relink(
        context.store, language=language or None, method=method or None, progress=context.progress
    )
    return {}


def set_topics(context: JobContext, outline: str) -> Result:
    return {"notes": outlines.set_topics(context.store, outline, context.progress).notes}


def set_chapters(context: JobContext, bank: str, chapters: str) -> Result:
    scope.set_chapters(context.store, bank, chapters, progress=context.progress)
    return {}


def set_taught(context: JobContext, last: str) -> Result:
    scope.set_taught(context.store, last, progress=context.progress)
    return {}


def attach_library(context: JobContext, folder: str) -> Result:
    libraries.attach(context.store, folder, progress=context.progress)
    return {}


def add_library_files(context: JobContext) -> Result:
    from reread.library import Upload

    paths = context.uploads()
    try:
        uploads = [Upload(path) for path in paths]
        outcome = library_sources.add_sources(context.store, uploads, progress=context.progress)
    except InputError as error:
        folders = (path.parent for path in paths)
        raise InputError(reduce(Message.relative_to, folders, error.message)) from None
    finally:
        context.forget_uploads()
    return _library_notes(outcome)


def search_wikipedia(context: JobContext, contact: str) -> Result:
    outcome = library_sources.search_wikipedia(context.store, contact, context.progress)
    return _library_notes(outcome)


def remove_library_source(context: JobContext, source: str) -> Result:
    library_sources.remove_source(context.store, source, context.progress)
    return {}


def _library_notes(outcome: Outcome) -> Result:
    """The page of readings shows what came of it, so only a disappointment needs a note."""
    notes = [] if outcome.counts[Count.CANDIDATE_READINGS] else [*outcome.notes]
    if count := len(outcome.skipped):
        notes.append(Message("Skipped: {count}", count=count))
    return {"notes": notes}


def rename_bank(context: JobContext, bank: str, name: str) -> Result:
    managing.rename_bank(context.store, bank, name)
    return {}


def remove_bank(context: JobContext, bank: str) -> Result:
    return {"notes": contents.remove(context.store, "banks", [bank]).notes}


def remove_quiz(context: JobContext, quiz: str) -> Result:
    managing.remove_quiz(context.store, quiz)
    return {}


def merge(context: JobContext, students: Sequence[str]) -> Result:
    classroom.merge_students(context.store, students)
    return {}


def split(context: JobContext, student: str) -> Result:
    classroom.split_student(context.store, student)
    return {}


def erase(context: JobContext, student: str) -> Result:
    store = context.store
    return {"notes": erasure.erase_person(store, people.require(store, student)).notes}


def repair(context: JobContext, suspect: str) -> Result:
    outcomes = suspects.repair(context.store, suspect)
    return {"notes": [note for outcome in outcomes for note in outcome.notes]}


def merge_questions(context: JobContext, keep: str, other: str) -> Result:
    return {"notes": suspects.merge_questions(context.store, keep, other).notes}


def export_everything(context: JobContext) -> Result:
    export.export_folder(context.store, context.folder / "export")
    return _zipped(context, context.folder / "export")


def whole_report(context: JobContext, group: str | None) -> Result:
    return _zipped(context, report(context.store, context.folder / "report", group=group).parent)


def _zipped(context: JobContext, folder: Path) -> Result:
    archive = Path(shutil.make_archive(str(folder), "zip", folder))
    context.offer(archive)
    return {"file": archive.name}
