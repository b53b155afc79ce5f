"""Save uploaded files for the job that imports them."""

import shutil
from collections.abc import Sequence

from fastapi import UploadFile

from reread import jobs, limits
from reread.course.importing.uploads import upload_path
from reread.errors import InputError
from reread.messages import Message
from reread.web.context import RequestContext


def receive(ctx: RequestContext, files: Sequence[UploadFile], kind: str) -> jobs.Job:
    """A new job of this `kind`, with the files in its folder. It is not started."""
    limits.UPLOADS.check(len(files), "This upload")
    job = jobs.new(ctx.database, ctx.teacher, ctx.course, kind)
    try:
        for number, file in enumerate(files):
            with upload_path(job.folder, number, file.filename or "").open("wb") as copy:
                shutil.copyfileobj(file.file, copy)
    except OSError as error:
        jobs.discard(ctx.database, job)
        problem = Message("The files couldn’t be saved: {cause}", cause=error.strerror)
        raise InputError(problem) from None
    return job
