"""Fit the student model again when enough answers have been recorded one at a time."""

from typing import Any

from reread import jobs
from reread.course.derive import fit
from reread.jobs.worker import Bench
from reread.store import Snapshot, Store, teachers, work
from reread.store.draft import Draft, save_derived

KIND = "refit"

LEAST_NEW = 30
GROWTH = 0.2
"""A fit is due when the recorded answers have grown by this share: few fits, none far behind."""


def start_if_due(store: Store) -> bool:
    """Whether a fit is due. It runs as a job, so the server's own process is left to students."""
    if _due(store, store.snapshot()) is None:
        return False
    earlier = jobs.listed(store.database, course=store.course, kind=KIND)
    if all(job.state != "running" for job in earlier):
        for job in earlier:
            jobs.discard(store.database, job)
        for teacher in teachers.of_course(store.database, store.course)[:1]:
            job = jobs.new(store.database, teacher, store.course, KIND)
            jobs.start(store.database, job, refit)
    return True


def refit(bench: Bench) -> dict[str, Any]:
    store = bench.store
    with store.changing() as base:
        if mark := _due(store, base):  # another server may have come first
            draft = Draft(base, settings={"fitted": mark})
            fit(store, draft)
            save_derived(store, draft)
    jobs.discard(bench.database, bench.job)
    return {}


def _due(store: Store, now: Snapshot) -> tuple[int, int] | None:
    """The last answer's key and the number recorded so far, if it is time to fit."""
    key, count = now.settings.get("fitted", (0, 0))
    last = work.last_answer(store.database)
    new = work.recorded_after(store.database, key, store.course).get(store.course, 0)
    return (last, count + new) if new >= max(LEAST_NEW, GROWTH * count) else None
