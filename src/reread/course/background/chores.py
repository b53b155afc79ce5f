"""The slow use cases as background jobs. Each gives its `notes`, or the `file` that it made."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from reread.course import export, lifecycle
from reread.course.material import outlines
from reread.course.outside import libraries
from reread.course.report import report
from reread.course.roster import classroom
from reread.jobs.worker import Bench
from reread.store import people

Result = dict[str, Any]


def undo(bench: Bench, number: int) -> Result:
    lifecycle.undo_import(bench.store, number, progress=bench.progress)
    return {}


def relink(bench: Bench, language: str, method: str) -> Result:
    lifecycle.relink(
        bench.store, language=language or None, method=method or None, progress=bench.progress
    )
    return {}


def set_topics(bench: Bench, outline: str) -> Result:
    return {"notes": outlines.set_topics(bench.store, outline, bench.progress).notes}


def attach_library(bench: Bench, folder: str) -> Result:
    libraries.attach(bench.store, folder, progress=bench.progress)
    return {}


def merge(bench: Bench, students: Sequence[str]) -> Result:
    classroom.merge_students(bench.store, students)
    return {}


def split(bench: Bench, student: str) -> Result:
    classroom.split_student(bench.store, student)
    return {}


def erase(bench: Bench, student: str) -> Result:
    store = bench.store
    return {"notes": classroom.erase_person(store, people.require(store, student)).notes}


def export_everything(bench: Bench) -> Result:
    export.export_folder(bench.store, bench.folder / "export")
    return _zipped(bench.folder / "export")


def whole_report(bench: Bench, group: str | None) -> Result:
    return _zipped(report(bench.store, bench.folder / "report", group=group).parent)


def _zipped(folder: Path) -> Result:
    shutil.make_archive(str(folder), "zip", folder)
    shutil.rmtree(folder)
    return {"file": f"{folder.name}.zip"}
