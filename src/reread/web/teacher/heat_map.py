"""The class at a glance, and the answers behind each figure."""

from functools import partial

from fastapi import APIRouter, Response

from reread.course import review
from reread.course.report import overview
from reread.reports.embedding import brief
from reread.reports.folder import rules
from reread.store import lms_scores
from reread.web.teacher.shared import address, found, person_by_id, roll, show, sliced
from reread.web.visits import Teaching, Visit

router = APIRouter(prefix="/teach/{course}")


@router.get("")
def class_page(visit: Teaching, group: str = "") -> Response:
    students = roll(visit, group)
    heading, view = overview(visit.store, students.persons, group, advised=False)
    return show(
        visit, "class", roll=students, heading=heading, overview=view, rules=rules(heading),
        brief=brief, drill=True, address=partial(_behind, visit, group),
        unsent=sum(row.failures > 0 for row in lms_scores.listed(visit.store)),
        doubtful=len(review.doubtful(visit.store.snapshot())),
    )  # fmt: skip


@router.get("/answers")
def answers(
    visit: Teaching, student: str = "", topic: str = "", group: str = "", page: int = 1
) -> Response:
    """One student on every topic or on one, or the class on one topic."""
    person = person_by_id(visit, student) if student else None
    persons = [person] if person else roll(visit, group).persons
    _, view = overview(visit.store, persons, advised=False)
    if topic or not person:
        summary = found(view.topics.get(topic))
        rows, label = sorted(summary.rows, key=lambda row: row.mastery), summary.label
    else:
        rows, label = [summary.rows[0] for summary in view.tested], ""
    return show(
        visit, "answers", person=person, topic=topic, label=label, brief=brief,
        rows=sliced([row for row in rows if row.answers], page, 40),
        exercises=view.material.exercises,
    )  # fmt: skip


def _behind(visit: Visit, group: str, student: str, topic: str = "") -> str:
    return address(visit, "answers", student=student, topic=topic, group=not student and group)
