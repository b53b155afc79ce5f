"""The follow-up quiz in the reader, and a student's deck for Anki."""

from fastapi import APIRouter, Response

from reread.course.advice.deck import anki_deck
from reread.web.guards import CourseStudent
from reread.web.reader.view import ReaderView

router = APIRouter(prefix="/courses/{course}", include_in_schema=False)


@router.get("/quiz")
def quiz_page(ctx: CourseStudent, topic: str = "", after: int | None = None) -> Response:
    """`topic` is a gap to start with, and `after` the question that was just answered."""
    view = ReaderView(ctx)
    view.start_quiz()
    without = view.course.ids.get(after, "") if after else ""
    return view.page("quiz", topic=topic, without=without)


@router.post("/deck")
def deck(ctx: CourseStudent) -> Response:
    headers = {"content-disposition": 'attachment; filename="reread-anki.txt"'}
    text = anki_deck(ReaderView(ctx), ctx.translator)
    return Response(text, headers=headers, media_type="text/plain")
