"""While the server runs, it fits each course's student model again as answers come in."""

import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI
from starlette.concurrency import run_in_threadpool

from reread.course.derive.refitting import RefitScheduler
from reread.polling import keep_polling

SECONDS_BETWEEN_LOOKS = 5.0


@asynccontextmanager
async def keep_fitted(app: FastAPI) -> AsyncIterator[None]:
    site, stop = app.state.site, threading.Event()
    scheduler = RefitScheduler(site.database, site.courses.store)
    arguments = scheduler.poll, SECONDS_BETWEEN_LOOKS, stop, "A student model could not be fitted."
    watcher = threading.Thread(target=keep_polling, args=arguments, daemon=True)
    watcher.start()
    yield
    stop.set()
    await run_in_threadpool(watcher.join)
