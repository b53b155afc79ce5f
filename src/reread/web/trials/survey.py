"""The closing survey, as a student answers it."""

from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Response

from reread.course.trials import outcomes
from reread.formats.lists.survey import Reply
from reread.store import trials
from reread.web.context import RequestContext
from reread.web.guards import CourseStudent

router = APIRouter(prefix="/courses/{course}/survey")


@router.get("")
def survey_page(ctx: CourseStudent) -> Response:
    member = trials.members(ctx.store, _trial(ctx), [ctx.student])[ctx.student]
    reply = outcomes.reply_of(member)
    return ctx.page("trial_survey.html", reply=reply, longest=outcomes.LONGEST_COMMENT)


@router.post("")
def answer_survey(
    ctx: CourseStudent,
    useful: Annotated[int, Form()],
    read: Annotated[int, Form()],
    comment: Annotated[str, Form()] = "",
) -> Response:
    reply = Reply(useful, read, comment.replace("\r\n", "\n").strip())
    outcomes.add_survey(ctx.store, _trial(ctx).name, {ctx.student: reply})
    return ctx.redirect(f"{ctx.base}/survey")


def _trial(ctx: RequestContext) -> trials.Trial:
    if (trial := outcomes.open_survey(ctx.store, ctx.student)) is None:
        raise HTTPException(404)
    return trial
