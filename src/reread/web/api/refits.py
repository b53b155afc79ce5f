"""While the server runs, it fits each course's student model again as answers come in."""

import logging
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI
from starlette.concurrency import run_in_threadpool

from reread.course.derive import refitting
from reread.errors import RereadError
from reread.store import work
from reread.web.site import Site

SECONDS_BETWEEN_LOOKS = 5.0


@asynccontextmanager
async def keep_fitted(app: FastAPI) -> AsyncIterator[None]:
    site, stop = app.state.site, threading.Event()
    arguments = site, stop, work.last_answer(site.database)
    watcher = threading.Thread(target=_watch, args=arguments, daemon=True)
    watcher.start()
    yield
    stop.set()
    await run_in_threadpool(watcher.join)


def _watch(site: Site, stop: threading.Event, seen: int) -> None:
    """A course is watched from its next answer until no fit is due."""
    watched: set[int] = set()
    while not stop.wait(SECONDS_BETWEEN_LOOKS):
        try:
            last = work.last_answer(site.database)
            watched.update(work.recorded_after(site.database, seen))
            seen = last
            for course in list(watched):
                watched.remove(course)
                if refitting.start_if_due(site.store(course)):
                    watched.add(course)
        except RereadError as error:
            logging.getLogger("reread").warning("%s", error)
