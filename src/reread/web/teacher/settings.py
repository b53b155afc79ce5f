"""A course's settings, and its topics."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from reread.course import lifecycle, tasks
from reread.course.advice import libraries
from reread.course.content import outlines
from reread.course.views.outside import GRADE
from reread.text.language import language_code
from reread.web.teacher import waiting
from reread.web.teacher.shared import Text, opens_every_course, saved, show
from reread.web.visits import Teaching

router = APIRouter(prefix="/teach/{course}")


@router.get("/settings")
def settings(visit: Teaching) -> Response:
    held = visit.store.snapshot().settings
    grade = (held.get(GRADE) or {}).get("name", "")
    return show(visit, "settings", settings=held, grade=grade, has_tokens=opens_every_course(visit))


@router.post("/settings/compare")
def set_comparison(visit: Teaching, compare: Annotated[bool, Form()] = False) -> Response:
    lifecycle.change_settings(visit.store, compare=compare)
    return saved(visit, "settings")


@router.post("/settings/grade")
def set_grade(visit: Teaching, grade: Text = "", region: Text = "") -> Response:
    libraries.set_grade(visit.store, grade.strip() or None, region.strip() or None)
    return saved(visit, "settings")


@router.post("/settings/links")
def relink(visit: Teaching, spoken: Text, method: Text = "") -> Response:
    return waiting.run(visit, "relink", tasks.relink, language=language_code(spoken), method=method)


@router.get("/topics")
def topics(visit: Teaching) -> Response:
    now = visit.store.snapshot()
    return show(visit, "topics", outline=outlines.outline(now), own=bool(now.topics))


@router.post("/topics")
def set_topics(visit: Teaching, outline: Text = "") -> Response:
    outlines.read_outline(outline, ())  # a slip shows at once, while Back still has the text
    return waiting.run(visit, "topics", tasks.set_topics, outline=outline)
