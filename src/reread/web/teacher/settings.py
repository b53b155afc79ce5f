"""A course's settings, and its topics."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from reread.course import lifecycle, tasks
from reread.course.advice import libraries
from reread.course.content import outlines
from reread.reports.feedback import Places
from reread.text.language import language_code
from reread.web.context import RequestContext
from reread.web.guards import CourseTeacher
from reread.web.teacher import waiting
from reread.web.teacher.forms import ask_first, edited, is_edited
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
        grade_and_region=_grade_and_region(ctx),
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
def set_grade(ctx: CourseTeacher) -> Response:
    stored_grade, stored_region = _grade_and_region(ctx)
    grade = edited(ctx, "grade", stored_grade, back="settings")
    region = edited(ctx, "region", stored_region, back="settings")
    libraries.set_grade(ctx.store, grade.strip() or None, region.strip() or None)
    return saved(ctx, "settings")


@router.post("/settings/links")
def relink(ctx: CourseTeacher) -> Response:
    stored = ctx.store.snapshot().settings
    spoken = edited(ctx, "spoken", stored.language, back="settings")
    method = edited(ctx, "method", stored.method, back="settings")
    return waiting.run(ctx, "relink", tasks.relink, language=language_code(spoken), method=method)


@router.get("/topics")
def topics(ctx: CourseTeacher) -> Response:
    snapshot = ctx.store.snapshot()
    return render_page(ctx, "topics", outline=outlines.outline(snapshot), own=bool(snapshot.topics))


@router.post("/topics")
def set_topics(ctx: CourseTeacher, outline: Text = "") -> Response:
    outlines.read_outline(outline, ())  # a slip shows at once, while Back still has the text
    _, stored = ctx.translator, outlines.outline(ctx.store.snapshot())
    if not outline.strip():
        warning = _("Your own topics are taken out:")
        ask_first(ctx, _("Use the table of contents again"), warning, stored, back="topics")
    elif is_edited(ctx, "outline"):
        outline = edited(ctx, "outline", stored, back="topics")
    else:
        return saved(ctx, "topics")
    return waiting.run(ctx, "topics", tasks.set_topics, outline=outline)


def _grade_and_region(ctx: RequestContext) -> tuple[str, str]:
    stored = ctx.store.snapshot().settings.grade
    grade, _, region = (stored.name if stored else "").rpartition(" (")
    return grade, region.rstrip(")")
