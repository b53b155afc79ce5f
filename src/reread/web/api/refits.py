"""While the server runs, it fits each course's student model again as answers come in."""

import logging
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI
from starlette.concurrency import run_in_threadpool

from reread.course.derive.refitting import RefitScheduler
from reread.errors import RereadError

SECONDS_BETWEEN_LOOKS = 5.0


@asynccontextmanager
async def keep_fitted(app: FastAPI) -> AsyncIterator[None]:
    site, stop = app.state.site, threading.Event()
    scheduler = RefitScheduler(site.database, site.courses.store)
    watcher = threading.Thread(target=_keep_polling, args=(scheduler, stop), daemon=True)
    watcher.start()
    yield
    stop.set()
    await run_in_threadpool(watcher.join)


def _keep_polling(scheduler: RefitScheduler, stop: threading.Event) -> None:
    while not stop.wait(SECONDS_BETWEEN_LOOKS):
        try:
            scheduler.poll()
        except RereadError as error:
            logging.getLogger("reread").warning("%s", error)
