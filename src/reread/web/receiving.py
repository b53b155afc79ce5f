"""Save uploaded files for the job that imports them."""

import re
from collections.abc import Sequence

from fastapi import UploadFile

from reread import jobs, limits
from reread.formats.io.file_names import portable
from reread.web.context import RequestContext


def receive(ctx: RequestContext, files: Sequence[UploadFile], kind: str) -> jobs.Job:
    """Make a job of this `kind` that has the files. It is not started."""
    limits.UPLOADS.check(len(files), "This upload")
    job = jobs.new(ctx.database, ctx.teacher, ctx.course, kind)
    try:
        for number, file in enumerate(files):
            name = portable(re.split(r"[\\/]", file.filename or "")[-1])
            jobs.job_files.add(ctx.database, job.key, number, name, file.file)
    except Exception:
        jobs.discard(ctx.database, job)
        raise
    return job
