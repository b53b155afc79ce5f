"""The closing survey, as a student answers it."""

from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Response

from reread.course.trials import outcomes
from reread.formats.lists.survey import Reply
from reread.store import trials
from reread.web.visits import Studying, Visit

router = APIRouter(prefix="/courses/{course}/survey")


@router.get("")
def survey_page(visit: Studying) -> Response:
    member = trials.members(visit.store, _trial(visit), [visit.student])[visit.student]
    reply = outcomes.reply_of(member)
    return visit.page("trial_survey.html", reply=reply, longest=outcomes.LONGEST_COMMENT)


@router.post("")
def answer_survey(
    visit: Studying,
    useful: Annotated[int, Form()],
    read: Annotated[int, Form()],
    comment: Annotated[str, Form()] = "",
) -> Response:
    reply = Reply(useful, read, comment.replace("\r\n", "\n").strip())
    outcomes.add_survey(visit.store, _trial(visit).name, {visit.student: reply})
    return visit.redirect(f"{visit.base}/survey")


def _trial(visit: Visit) -> trials.Trial:
    if (trial := outcomes.open_survey(visit.store, visit.student)) is None:
        raise HTTPException(404)
    return trial
