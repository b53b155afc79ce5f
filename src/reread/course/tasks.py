"""The slow use cases as background jobs. Each gives its `notes`, or the `file` that it made."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from reread.course import lifecycle, managing
from reread.course.advice import libraries
from reread.course.content import contents, outlines, scope
from reread.course.exports import export
from reread.course.exports.report import report
from reread.course.importing import history
from reread.course.repair import suspects
from reread.course.roster import classroom, erasure
from reread.jobs.worker import JobContext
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
