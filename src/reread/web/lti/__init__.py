"""LTI 1.3: the pages that an LMS opens, and the teacher's page for connecting one."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from threading import Event, Thread

from fastapi import APIRouter, FastAPI

from reread.lms import scores
from reread.web.lti import launching, settings


@asynccontextmanager
async def _sending(app: FastAPI) -> AsyncIterator[None]:
    """Each server process works on the queue of scores for as long as it runs."""
    site, stop = app.state.site, Event()
    Thread(
        target=scores.keep_sending, args=(site.database, site.courses.store, stop), daemon=True
    ).start()
    yield
    stop.set()


router = APIRouter(include_in_schema=False, lifespan=_sending)
router.include_router(launching.router)
router.include_router(settings.router)
