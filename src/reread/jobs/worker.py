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
from reread.store import Database, Store, jobs, open_database, teachers
from reread.store.codec import storable, to_json

_REPORT_SECONDS = 0.3


@dataclass
class JobContext:
    """What a job has to work with."""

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
        """A new course belongs to the job's teacher, and the job to that course."""
        teachers.assign(self.database, self.job.teacher, store.course)
        jobs.update(self.database, self.job.key, course=store.course)
        self.job = self.job._replace(course=store.course)

    def progress(self, task: str, done: int, total: int) -> None:
        if task != self.job.task or time.monotonic() - self._reported > _REPORT_SECONDS:
            self.job, self._reported = self.job._replace(task=task), time.monotonic()
            jobs.update(self.database, self.job.key, task=storable(task), share=done / (total or 1))


def run(order: dict[str, Any]) -> None:
    with closing(open_database(order["database"])) as database:
        [job] = jobs.listed(database, key=order["job"])
        try:
            result = resolve_name(order["work"])(JobContext(database, job), **order["arguments"])
        except RereadError as error:
            jobs.update(database, job.key, state="failed", problem=storable(str(error)))
        else:
            jobs.update(database, job.key, state="done", result=to_json(result))


def _end_with(server: psutil.Process) -> None:
    """Nobody would show our result. An import that is cut short leaves nothing behind."""
    with suppress(psutil.Error):
        while server.is_running() and server.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    os._exit(1)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server
    given = json.load(sys.stdin)
    threading.Thread(target=_end_with, args=[psutil.Process(given["server"])], daemon=True).start()
    with suppress(psutil.AccessDenied):  # students come first
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 5))
    run(given)
