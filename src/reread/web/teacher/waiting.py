"""A job's page: its progress, and then what came of it."""

from pathlib import Path

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse

from reread import jobs
from reread.messages import later
from reread.web.teacher.shared import address, found, opens_every_course, show
from reread.web.visits import Teacher, Visit
from reread.web.wording import counted, without_commands

router = APIRouter(prefix="/teach/jobs")

KINDS = {
    "import": (later("Adding files"), "imports"),
    "undo": (later("Undoing an import"), "imports"),
    "topics": (later("Saving the topics"), "topics"),
    "relink": (later("Linking again"), "settings"),
    "library": (later("Matching the library"), "readings"),
    "students": (later("Changing the list of students"), "students"),
    "export": (later("Exporting the course"), "handouts"),
}
"""Each kind of job's title, and the page that it leads back to."""

_TASKS = (
    later("Reading the files"),
    later("Reading the book"),
    later("Reading questions"),
    later("Linking"),
    later("Saving"),
)


def run(visit: Visit, kind: str, work: jobs.Work, /, **arguments: object) -> Response:
    """Start a job, and send the teacher to its page."""
    job = jobs.new(visit.database, visit.teacher, visit.course, kind)
    jobs.start(visit.database, job, work, **arguments)
    return watch(visit, job)


def watch(visit: Visit, job: jobs.Job) -> Response:
    return visit.redirect(f"{visit.root}/teach/jobs/{job.key}")


def own_jobs(visit: Visit) -> list[jobs.Job]:
    courses = visit.account.courses if visit.account else {}
    return [
        job
        for job in jobs.listed(visit.database, teacher=visit.teacher)
        if job.kind in KINDS
        if job.course in courses or (job.course is None and opens_every_course(visit))
    ]


def own_job(visit: Visit, key: int) -> jobs.Job:
    """Its course becomes the visit's."""
    job = found(next((job for job in own_jobs(visit) if job.key == key), None))
    visit.course = job.course
    return job


def unfinished(visit: Visit) -> list[tuple[jobs.Job, str]]:
    """With their titles: the jobs at work for this course, and the previews that wait."""
    return [
        (job, visit.words(KINDS[job.kind][0]))
        for job in own_jobs(visit)
        if job.course == visit.course
        if job.state != "done" or not job.result.get("stored", True)
    ]


@router.get("/{key}")
def job_page(visit: Teacher, key: int) -> Response:
    job = own_job(visit, key)
    title, result = visit.words(KINDS[job.kind][0]), job.result
    words = {"counted": counted, "plain": without_commands}
    if job.state == "done" and job.kind == "import":
        return show(visit, "stored" if result["stored"] else "preview", job=job, **result, **words)
    if job.state == "done" and not any(result.values()):
        jobs.discard(visit.database, job)
        return visit.redirect(address(visit, KINDS[job.kind][1], saved=1))
    return show(visit, "job", job=job, title=title, task=_task(visit, job), **words)


@router.get("/{key}/progress")
def progress(visit: Teacher, key: int) -> dict[str, object]:
    job = own_job(visit, key)
    return {"state": job.state, "task": _task(visit, job), "share": job.share}


@router.get("/{key}/file")
def file(visit: Teacher, key: int) -> Response:
    job = own_job(visit, key)
    path = Path(job.folder) / Path(found(job.result.get("file"))).name
    return FileResponse(found(path if path.is_file() else None), filename=path.name)


@router.post("/{key}/discard")
def discard(visit: Teacher, key: int) -> Response:
    job = own_job(visit, key)
    if job.state == "running":
        return watch(visit, job)
    jobs.discard(visit.database, job)
    return visit.redirect(
        address(visit, KINDS[job.kind][1]) if job.course else f"{visit.root}/teach"
    )


def _task(visit: Visit, job: jobs.Job) -> str:
    _ = visit.words
    return _(job.task) if job.task in _TASKS else _("Working")
