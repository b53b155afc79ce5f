"""The teacher's pages, under /teach."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import APIRouter, FastAPI

from reread import jobs
from reread.web.teacher import (
    drafts,
    fetching,
    forms,
    handouts,
    heat_map,
    imports,
    managing,
    marks,
    questions,
    readings,
    repair,
    settings,
    students,
    tokens,
    waiting,
)


@asynccontextmanager
async def _sweep_jobs(app: FastAPI) -> AsyncIterator[None]:
    with jobs.sweeping(app.state.site.database):
        yield


router = APIRouter(include_in_schema=False, lifespan=_sweep_jobs)
# Addresses such as /teach/tokens must come before /teach/{course}.
for _pages in (
    forms,
    tokens,
    waiting,
    imports,
    fetching,
    marks,
    heat_map,
    questions,
    drafts,
    readings,
    students,
    repair,
    handouts,
    settings,
    managing,
):
    router.include_router(_pages.router)
