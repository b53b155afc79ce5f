"""The class at a glance, and the answers behind each figure."""

from functools import partial
from urllib.parse import urlencode

from fastapi import APIRouter, Response

from reread.course import fetch_jobs
from reread.course.content import corrections
from reread.course.exports.report import overview
from reread.course.mastery.standing import topic_labels
from reread.course.roster.lookup import class_list, student_by_id
from reread.lms import scores
from reread.reports.folder import rules
from reread.students import worst_first
from reread.web.guards import CourseTeacher
from reread.web.teacher.shared import MOST_AT_ONCE, address, or_404, paginate, render_page

router = APIRouter(prefix="/teach/{course}")


@router.get("")
def class_page(ctx: CourseTeacher, group: str = "", page: int = 1) -> Response:
    """Show the whole class's figures. Only the rows of the heat map come a page at a time."""
    students = class_list(ctx.store, group)
    heading, view = overview(ctx.store, students.persons, group, advised=False)
    some = paginate(view.students, page, MOST_AT_ONCE)
    return render_page(
        ctx,
        "class",
        class_list=students,
        some=some,
        students=some.items,
        heading=heading,
        overview=view,
        rules=rules(heading),
        drill=True,
        address=partial(_answers_address, address(ctx, "answers"), group),
        fetching=fetch_jobs.status(ctx.store),
        unsent=scores.count_failed(ctx.store),
        doubtful=len(corrections.doubtful_links(ctx.store.snapshot(), with_books=False)),
    )


@router.get("/answers")
def answers(
    ctx: CourseTeacher, student: str = "", topic: str = "", group: str = "", page: int = 1
) -> Response:
    """One student on every topic or on one, or the class on one topic."""
    person = student_by_id(ctx.store, student) if student else None
    persons = [person] if person else class_list(ctx.store, group).persons
    label = or_404(ctx.store.snapshot().derived(topic_labels).get(topic)) if topic else ""
    _, view = overview(ctx.store, persons if person or topic else [], advised=False)
    shown = [topic] if topic else [summary.topic for summary in view.tested]
    rows = [row for own in view.students for row in own.gaps if row.topic in shown]
    rows.sort(key=lambda row: (row.status != "gap", not row.worth_checking, worst_first(row)))
    some = paginate(rows, page, MOST_AT_ONCE)
    progress = view.progress if person else []
    return render_page(
        ctx,
        "answers",
        person=person,
        topic=topic,
        label=label,
        some=some,
        progress=[own for own in progress if topic in ("", own.topic)],
        exercises=view.material.exercises,
    )


def _answers_address(path: str, group: str, student: str, topic: str = "") -> str:
    whose = {"student": student} if student else {"group": group}
    return f"{path}?{urlencode({**whose, 'topic': topic})}"
