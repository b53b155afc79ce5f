"""A question, and what follows its answer."""

from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response
from starlette.datastructures import FormData

from reread.course.advice import practice
from reread.recommend import Occasion
from reread.web.reader import fields
from reread.web.reader.desk import Desk
from reread.web.visits import Reading

router = APIRouter(prefix="/courses/{course}", include_in_schema=False)


async def _form(request: Request) -> FormData:
    return await request.form()


@router.get("/questions/{question}")
def question_page(visit: Reading, question: int) -> Response:
    desk = Desk(visit)
    exercise = desk.course.exercises[desk.part(question, "exercise").id]
    return desk.page("question", exercise=exercise, marked=None, problem="")


@router.post("/questions/{question}")
def answer(
    visit: Reading,
    question: int,
    form: Annotated[FormData, Depends(_form)],
    tries: Annotated[int, Form()] = 0,
    own_score: Annotated[float | None, Form(ge=0, le=1)] = None,
) -> Response:
    desk, _ = Desk(visit), visit.words
    exercise = desk.course.exercises[desk.part(question, "exercise").id]
    sent = [list(map(str, form.getlist(f"part{n}"))) for n in range(len(fields.parts(exercise)))]
    response = fields.response(exercise, sent, _)
    if practice.is_blank(response):
        problem = _("Give an answer first.")
        return desk.page("question", 422, exercise=exercise, marked=None, problem=problem)
    marked = practice.answer(
        visit.store, desk.practice, exercise, response, tries_before=tries, own_score=own_score
    )
    desk, missed = Desk(visit), marked.score is not None and marked.score < 1
    advice = desk.advice(Occasion("missed", exercise.id)) if missed else []
    return desk.page("question", exercise=exercise, marked=marked, sent=sent, advice=advice)
