"""The process that does one job. Its order comes on standard input, which no other user sees."""

import json
import os
import signal
import sys
import threading
import time
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import psutil

from reread.errors import RereadError
from reread.messages import to_plain
from reread.store import Database, Store, jobs, open_database, teachers
from reread.store.codec import to_json
from reread.store.messages import to_column

_REPORT_SECONDS = 0.3


@dataclass
class JobContext:
    """The database, course and folder of a job, and the way to report its progress."""

    database: Database
    job: jobs.Job
    _reported: float = 0

    @property
    def folder(self) -> Path:
        return Path(self.job.folder)

    @property
    def store(self) -> Store:
        assert self.job.course is not None
        return Store(self.database, self.job.course)

    def adopt(self, store: Store) -> None:
        """Give a new course to the job's teacher, and tie the job to that course."""
        teachers.assign(self.database, self.job.teacher, store.course)
        jobs.update(self.database, self.job.key, course=store.course)
        self.job = self.job._replace(course=store.course)

    def progress(self, task: str, done: int, total: int) -> None:
        """Store the task and the share that is done, at most a few times a second."""
        if task != self.job.task or time.monotonic() - self._reported > _REPORT_SECONDS:
            self.job, self._reported = self.job._replace(task=task), time.monotonic()
            jobs.update(
                self.database, self.job.key, task=to_column(task), share=done / (total or 1)
            )


def run(order: dict[str, Any]) -> None:
    """Call the job's function, and store its result or the error that it raised."""
    with closing(open_database(order["database"])) as database:
        [job] = jobs.listed(database, key=order["job"])
        try:
            result = resolve_name(order["work"])(JobContext(database, job), **order["arguments"])
        except RereadError as error:
            jobs.update(database, job.key, state="failed", problem=to_column(error.message))
        else:
            jobs.update(database, job.key, state="done", result=to_json(to_plain(result)))


def _exit_with(server: psutil.Process) -> None:
    """Exit when the server has. An import that is cut short leaves nothing behind."""
    with suppress(psutil.Error):
        while server.is_running() and server.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    os._exit(1)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server
    given = json.load(sys.stdin)
    threading.Thread(target=_exit_with, args=[psutil.Process(given["server"])], daemon=True).start()
    with suppress(psutil.AccessDenied):  # students come first
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 5))
    run(given)
