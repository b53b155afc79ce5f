"""The teacher's pages for a trial, and the students' closing survey."""

from fastapi import APIRouter

from reread.web.trials import survey, teaching

router = APIRouter(include_in_schema=False)
router.include_router(teaching.router)
router.include_router(survey.router)
