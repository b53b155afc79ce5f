"""The state of background work, where every server process can see it."""

import json
from typing import Any, Literal, NamedTuple

from sqlalchemy import select

from reread.messages import from_plain
from reread.store.codec import now
from reread.store.database import Database
from reread.store.messages import from_column
from reread.store.schema import jobs

State = Literal["running", "done", "failed", "stopped"]
"""`failed` has a `problem` that a user can put right. `stopped` was killed, or crashed."""

SILENCE_SECONDS = 90
"""A job that gives no sign of life for so long has died with its server."""


class Job(NamedTuple):
    """A background job, which has done `share` of its current `task`.

    `task`, `problem` and the texts in `result` may be `Message`s.
    """

    key: int
    teacher: int
    course: int | None
    kind: str
    state: State
    task: str
    share: float
    problem: str
    result: dict[str, Any]
    heard: int

    @property
    def silent_seconds(self) -> float:
        return (now() - self.heard) / 1e6


def add(database: Database, teacher: int, course: int | None, kind: str) -> Job:
    new = jobs.insert().values(
        teacher=teacher,
        course=course,
        kind=kind,
        state="running",
        task="",
        share=0,
        problem="",
        result="{}",
        heard=now(),
    )
    with database.writing() as connection:
        key = connection.execute(new.returning(jobs.c.key)).scalar_one()
    return listed(database, key=key)[0]


def listed(database: Database, **same: object) -> list[Job]:
    query = select(*(jobs.c[name] for name in Job._fields)).filter_by(**same).order_by(jobs.c.key)
    with database.connection() as connection:
        return [_read(Job(*row), row.result) for row in connection.execute(query)]


def _read(job: Job, result: str) -> Job:
    is_dead = job.state == "running" and job.silent_seconds > SILENCE_SECONDS
    state = "stopped" if is_dead else job.state
    return job._replace(
        state=state,
        task=from_column(job.task),
        problem=from_column(job.problem),
        result=from_plain(json.loads(result)),
    )


def update(database: Database, key: int, /, **values: object) -> None:
    """Change a job that is running. With no values, this only says that it is alive."""
    this = jobs.update().where(jobs.c.key == key, jobs.c.state == "running")
    with database.noting() as connection:
        connection.execute(this.values(heard=now(), **values))


def reopen(database: Database, job: Job) -> bool:
    """Set an ended job running. False if it hasn't ended, or if another request came first."""
    this = jobs.update().where(jobs.c.key == job.key, jobs.c.heard == job.heard)
    again = this.values(state="running", task="", share=0, problem="", heard=now())
    with database.writing() as connection:
        return job.state != "running" and bool(connection.execute(again).rowcount)


def delete(database: Database, key: int) -> None:
    with database.writing() as connection:
        connection.execute(jobs.delete().where(jobs.c.key == key))
