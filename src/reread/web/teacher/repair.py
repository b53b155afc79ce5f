"""Answers and questions that are stored twice: list them, and merge them."""

from fastapi import APIRouter, Response

from reread.course import tasks
from reread.course.repair import suspects
from reread.web.guards import CourseTeacher
from reread.web.teacher import waiting
from reread.web.teacher.forms import ask_first
from reread.web.teacher.shared import Text, render_page, saved

router = APIRouter(prefix="/teach/{course}/repair")


@router.get("")
def list_suspects(ctx: CourseTeacher) -> Response:
    questions = list(ctx.store.snapshot().exercises.values())
    return render_page(ctx, "repair", suspects=suspects.suspects(ctx.store), questions=questions)


@router.post("/fix")
def fix(ctx: CourseTeacher, suspect: Text) -> Response:
    return waiting.run(ctx, "repair", tasks.repair, suspect=suspect)


@router.post("/dismiss")
def dismiss(ctx: CourseTeacher, suspect: Text) -> Response:
    _ = ctx.translator
    ask_first(ctx, _("Keep both"), _("Reread won’t suggest merging them again."), back="repair")
    suspects.dismiss(ctx.store, suspect)
    return saved(ctx, "repair")


@router.post("/merge")
def merge(ctx: CourseTeacher, keep: Text, other: Text) -> Response:
    return waiting.run(ctx, "repair", tasks.merge_questions, keep=keep, other=other)
