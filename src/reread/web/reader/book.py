"""The book: its contents, sections, pictures and search, and the time spent reading it."""

from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Query, Response

from reread.course.advice import comparison, progress
from reread.course.advice.search import search
from reread.course.answers.recording import record_reading
from reread.course.trials.outcomes import awaits_reply
from reread.recommend import Occasion
from reread.reports.embedding import for_screens
from reread.web.assets import cacheable
from reread.web.guards import CourseMember, CourseStudent
from reread.web.reader.view import ReaderView

router = APIRouter(prefix="/courses/{course}", include_in_schema=False)

_LONGEST_REPORT = 600  # seconds; reader.js reports at least twice as often


@router.get("")
def contents(ctx: CourseMember) -> Response:
    view, own, others = ReaderView(ctx), None, None
    if learner := view.learner:
        own = progress.done(view.course, learner.answers, learner.readings)
        others = comparison.done_by_class(ctx.store, view.course, ctx.student)
    survey = ctx.person and awaits_reply(ctx.store, ctx.person)
    return view.page("contents", own=own, others=others, least=comparison.COHORT, survey=survey)


@router.get("/sections/{section:path}")
def section_page(ctx: CourseMember, section: str, missed: int | None = None) -> Response:
    """`missed` is the key of the question whose result led here."""
    view = ReaderView(ctx)
    sections = list(view.course.sections.values())
    place = next((n for n, found in enumerate(sections) if found.id == section), None)
    if place is None:
        raise HTTPException(404)
    return view.page(
        "section",
        section=sections[place],
        missed=missed,
        earlier=sections[:place][-1:],
        later=sections[place + 1 :][:1],
        advice=view.advice(Occasion("section", section)),
    )


@router.get("/search")
def search_page(ctx: CourseMember, q: Annotated[str, Query(max_length=500)] = "") -> Response:
    view = ReaderView(ctx)
    return view.page("search", query=q, hits=search(view.course, q))


@router.get("/pictures/{part}/{name:path}")
def picture(ctx: CourseMember, part: int, name: str) -> Response:
    """A picture that this section or question shows."""
    if not (found := for_screens(ReaderView(ctx).picture(part, name))):
        raise HTTPException(404)
    response = cacheable(ctx.request, *found)
    response.headers["content-security-policy"] = "sandbox; default-src 'none'"  # for an SVG
    return response


@router.post("/readings")
def log_reading(
    ctx: CourseStudent,
    section: Annotated[str, Form()],
    seconds: Annotated[float, Form(gt=0, le=_LONGEST_REPORT)],
    key: Annotated[str, Form()],
) -> Response:
    record_reading(
        ctx.store, student=ctx.student.acting_id, section=section, seconds=seconds, key=key
    )
    return Response(status_code=204)
