"""The list of courses, and adding files: to start a course, or to one that there is."""

import shutil
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response, UploadFile

from reread import jobs, limits
from reread.course import tasks
from reread.course.importing import uploads
from reread.errors import InputError
from reread.store import imports
from reread.web.teacher import waiting
from reread.web.teacher.shared import found, opens_every_course, require_every_course, show
from reread.web.visits import Teacher, Teaching, Visit
from reread.web.wording import counted

router = APIRouter(prefix="/teach")


async def _fields(request: Request) -> dict[str, str]:
    form = await request.form()
    return {name: value for name, value in form.items() if isinstance(value, str)}


@router.get("")
def courses(visit: Teacher) -> Response:
    return show(
        visit, "courses", may_start=opens_every_course(visit), jobs=waiting.unfinished(visit)
    )


@router.post("")
def start_course(visit: Teacher, files: list[UploadFile]) -> Response:
    require_every_course(visit)
    return _receive(visit, files)


@router.get("/{course}/imports")
def history(visit: Teaching) -> Response:
    entries = imports.listed(visit.store)[::-1]
    return show(visit, "imports", entries=entries, counted=counted, jobs=waiting.unfinished(visit))


@router.post("/{course}/imports")
def add_files(visit: Teaching, files: list[UploadFile]) -> Response:
    return _receive(visit, files)


@router.post("/{course}/undo")
def undo(visit: Teaching, number: Annotated[int, Form()]) -> Response:
    return waiting.run(visit, "undo", tasks.undo, number=number)


@router.post("/jobs/{key}")
def answer(visit: Teacher, key: int, form: Annotated[dict[str, str], Depends(_fields)]) -> Response:
    """A preview's fields are named for their file's number, as `0.quiz` is."""
    job = waiting.own_job(visit, key)

    def under(prefix: str) -> dict[str, str]:
        return {name.removeprefix(prefix): v for name, v in form.items() if name.startswith(prefix)}

    said = [under(f"{number}.") for number in range(len(found(job.result.get("uploads"))))]
    if not job.result["stored"]:
        keep = "keep" in form
        jobs.restart(
            visit.database, job, uploads.take, said=said, course=under("course."), keep=keep
        )
    return waiting.watch(visit, job)


def _receive(visit: Visit, files: list[UploadFile]) -> Response:
    _ = visit.words
    if not (files := [file for file in files if file.filename]):
        raise InputError(_("Choose at least one file."))
    limits.UPLOADS.check(len(files), "This upload")
    job = jobs.new(visit.database, visit.teacher, visit.course, "import")
    try:
        for number, file in enumerate(files):
            with uploads.place(job.folder, number, file.filename or "").open("wb") as copy:
                shutil.copyfileobj(file.file, copy)
    except OSError as error:
        jobs.discard(visit.database, job)
        raise InputError(_("The files couldn’t be saved: {cause}", cause=error.strerror)) from None
    jobs.start(visit.database, job, uploads.take, said=[{} for file in files], course={})
    return waiting.watch(visit, job)
