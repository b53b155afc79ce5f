"""Background work. Each job has a process of its own, so that the server stays free for students.

Its state is in the database, so any server process can show it. Its files are in a temporary
folder, which goes when the job is discarded, an hour after it ended, or when the server stops.
"""

import json
import os
import shutil
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex
from typing import Any

from reread.errors import RereadError
from reread.store import Database
from reread.store import jobs as stored
from reread.store.jobs import Job, listed

__all__ = [
    "Job",
    "Work",
    "discard",
    "listed",
    "new",
    "restart",
    "run",
    "start",
    "sweep",
    "sweeping",
]

Work = Callable[..., Mapping[str, Any]]
"""A module's function that takes a `JobContext` and JSON values by name.

It returns JSON values and `Message`s, which become the job's `result`.
"""

KEPT_SECONDS = 3600
_HEARTBEAT_SECONDS = 5
_SWEEP_SECONDS = 60

_own_folders: set[str] = set()


def new(database: Database, teacher: int, course: int | None, kind: str) -> Job:
    """A job with an empty folder that only this user can read. Fill that, and `start` it."""
    job = stored.add(database, teacher, course, kind, token_hex(16))
    Path(job.folder).mkdir(mode=0o700)
    _own_folders.add(job.folder)
    return job


def start(database: Database, job: Job, work: Work, /, **arguments: object) -> None:
    """Run `work` in a new process, and return at once. The arguments are never stored."""
    _launch(database, job, _order(database, job, work, arguments))


def run(database: Database, job: Job, work: Work, /, **arguments: object) -> Job:
    """Run `work` in a new process, wait for its end, and return the job as it ended."""
    _supervise(database, job, _order(database, job, work, arguments))
    return next(iter(listed(database, key=job.key)), job._replace(state="stopped"))


def _order(database: Database, job: Job, work: Work, arguments: Mapping[str, object]) -> str:
    order = {
        "database": str(database.path or database.engine.url.render_as_string(False)),
        "server": os.getpid(),
        "job": job.key,
        "work": f"{work.__module__}:{work.__name__}",
        "arguments": arguments,
    }
    return json.dumps(order)


def restart(database: Database, job: Job, work: Work, /, **arguments: object) -> None:
    """Go on with an ended job's files. Of two presses on one button, only the first does."""
    if stored.reopen(database, job):
        start(database, job, work, **arguments)


def discard(database: Database, job: Job) -> None:
    """Delete a job and its files."""
    shutil.rmtree(job.folder, ignore_errors=True)
    stored.delete(database, job.key)
    _own_folders.discard(job.folder)


def sweep(database: Database) -> None:
    """Discard the jobs that nobody came back to."""
    for job in listed(database):
        if job.silent_seconds >= KEPT_SECONDS:
            discard(database, job)


@contextmanager
def sweeping(database: Database) -> Iterator[None]:
    """Sweep old jobs while a server runs, and delete its jobs' files when it stops."""
    stopping = threading.Event()

    def keep_sweeping() -> None:
        while not stopping.is_set():
            with suppress(RereadError):
                sweep(database)
            stopping.wait(_SWEEP_SECONDS)

    (sweeper := threading.Thread(target=keep_sweeping, daemon=True)).start()
    try:
        yield
    finally:
        stopping.set()
        sweeper.join()
        for job in (job for job in listed(database) if job.folder in _own_folders):
            if job.state == "running":  # its teacher must learn that it didn't finish
                shutil.rmtree(job.folder, ignore_errors=True)
                stored.update(database, job.key, state="stopped", result="{}")
            else:
                discard(database, job)


def _launch(database: Database, job: Job, order: str) -> None:
    threading.Thread(target=_supervise, args=(database, job, order), daemon=True).start()


def _supervise(database: Database, job: Job, order: str) -> None:
    """Run the worker process, and store a heartbeat for as long as it lives."""
    command = [sys.executable, "-P", "-m", "reread.jobs.worker"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, text=True) as worker:
        assert worker.stdin
        with suppress(OSError), worker.stdin:  # it may be dead already
            worker.stdin.write(order)
        while worker.returncode is None:
            try:
                worker.wait(_HEARTBEAT_SECONDS)
            except subprocess.TimeoutExpired:
                with suppress(RereadError):  # a busy database must not end the work
                    stored.update(database, job.key)
    if worker.returncode:
        stored.update(database, job.key, state="stopped")
