"""A course's settings, and its topics."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from reread.course import lifecycle, tasks
from reread.course.advice import libraries
from reread.course.content import outlines
from reread.reports.feedback import Places
from reread.text.language import language_code
from reread.web.guards import CourseTeacher
from reread.web.teacher import waiting
from reread.web.teacher.shared import Text, opens_every_course, render_page, saved

router = APIRouter(prefix="/teach/{course}")


@router.get("/settings")
def settings(ctx: CourseTeacher) -> Response:
    snapshot = ctx.store.snapshot()
    held, places = snapshot.settings, Places(snapshot.book)
    return render_page(
        ctx,
        "settings",
        settings=held,
        grade=held.grade.name if held.grade else "",
        sections=[(name, places.name(own, " ")) for name, own in snapshot.sections.items()],
        taught=snapshot.ids.get(held.taught, ""),
        has_tokens=opens_every_course(ctx),
    )


@router.post("/settings/taught")
def set_taught(ctx: CourseTeacher, last: Text = "") -> Response:
    return waiting.run(ctx, "relink", tasks.set_taught, last=last)


@router.post("/settings/compare")
def set_comparison(ctx: CourseTeacher, compare: Annotated[bool, Form()] = False) -> Response:
    lifecycle.change_settings(ctx.store, compare=compare)
    return saved(ctx, "settings")


@router.post("/settings/explanations")
def set_explanations(ctx: CourseTeacher, explanations: Annotated[bool, Form()] = False) -> Response:
    lifecycle.change_settings(ctx.store, explanations=explanations)
    return saved(ctx, "settings")


@router.post("/settings/grade")
def set_grade(ctx: CourseTeacher, grade: Text = "", region: Text = "") -> Response:
    libraries.set_grade(ctx.store, grade.strip() or None, region.strip() or None)
    return saved(ctx, "settings")


@router.post("/settings/links")
def relink(ctx: CourseTeacher, spoken: Text, method: Text = "") -> Response:
    return waiting.run(ctx, "relink", tasks.relink, language=language_code(spoken), method=method)


@router.get("/topics")
def topics(ctx: CourseTeacher) -> Response:
    snapshot = ctx.store.snapshot()
    return render_page(ctx, "topics", outline=outlines.outline(snapshot), own=bool(snapshot.topics))


@router.post("/topics")
def set_topics(ctx: CourseTeacher, outline: Text = "") -> Response:
    outlines.read_outline(outline, ())  # a slip shows at once, while Back still has the text
    return waiting.run(ctx, "topics", tasks.set_topics, outline=outline)
