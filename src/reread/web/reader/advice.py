"""A student's gaps and what to read for them, outside readings, and whether advice helped."""

from itertools import accumulate
from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Response

from reread.course.advice import libraries
from reread.course.mastery.standing import gap_rows
from reread.errors import InputError
from reread.recommend import Occasion
from reread.reports.rows import GapRow
from reread.stats import sigmoid
from reread.store import advice_log
from reread.web.guards import CourseMember, CourseStudent
from reread.web.reader.view import ReaderView

router = APIRouter(prefix="/courses/{course}", include_in_schema=False)


@router.get("/reread")
def reread_page(ctx: CourseStudent) -> Response:
    view = ReaderView(ctx)
    assert view.learner
    rows = gap_rows(view.course, {ctx.student: view.learner} if view.tells_gaps else {})
    parents = {row.parent for row in rows if row.status == "gap"}
    gaps = [(row, _steps(row)) for row in rows if row.status == "gap" and row.topic not in parents]
    return view.page("reread", gaps=gaps, advice=view.advice(Occasion()))


@router.post("/advice/{key}")
def feedback(ctx: CourseStudent, key: int, helpful: Annotated[bool, Form()]) -> Response:
    if not 0 < key < 2**63:
        raise HTTPException(404)
    try:
        advice_log.feedback(ctx.store, ctx.student, key, helpful)
    except InputError:
        raise HTTPException(404) from None
    return ctx.redirect(f"{ctx.base}/reread")


@router.get("/outside")
def outside_page(ctx: CourseMember, id: str, part: str = "") -> Response:
    """`part` is the heading that the advice names: an article can run to dozens of screens."""
    try:
        resource = libraries.read(ctx.store, id, teacher=ctx.is_teacher)
    except InputError:
        raise HTTPException(404) from None
    start = next((n for n, each in enumerate(resource.parts) if each.heading == part), None)
    return ReaderView(ctx).page("outside", resource=resource, start=start)


def _steps(row: GapRow) -> dict[str, float]:
    """The mastery that each term of the model leaves."""
    return dict(zip(row.terms, map(sigmoid, accumulate(row.terms.values())), strict=True))
