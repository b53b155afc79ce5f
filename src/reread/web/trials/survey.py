"""The closing survey, as a student answers it."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from reread.course.trials import outcomes, summary
from reread.formats.lists.survey import Reply
from reread.web.guards import CourseStudent

router = APIRouter(prefix="/courses/{course}/survey")


@router.get("")
def survey_page(ctx: CourseStudent) -> Response:
    reply = summary.own_reply(ctx.store, ctx.student)
    return ctx.page("trial_survey.html", reply=reply, longest=outcomes.LONGEST_COMMENT)


@router.post("")
def answer_survey(
    ctx: CourseStudent,
    useful: Annotated[int, Form()],
    read: Annotated[int, Form()],
    comment: Annotated[str, Form()] = "",
) -> Response:
    reply = Reply(useful, read, comment.replace("\r\n", "\n").strip())
    summary.answer_survey(ctx.store, ctx.student, reply)
    return ctx.redirect(f"{ctx.base}/survey")
