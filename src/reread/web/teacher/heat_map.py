"""The class at a glance, and the answers behind each figure."""

from functools import partial
from urllib.parse import urlencode

from fastapi import APIRouter, Response

from reread.course.content import review
from reread.course.exports.report import overview
from reread.course.mastery.standing import topic_labels
from reread.reports.embedding import brief
from reread.reports.folder import rules
from reread.store import lms_scores
from reread.web.teacher.shared import MOST_AT_ONCE, address, found, person_by_id, roll, show, sliced
from reread.web.visits import Teaching

router = APIRouter(prefix="/teach/{course}")


@router.get("")
def class_page(visit: Teaching, group: str = "", page: int = 1) -> Response:
    students = roll(visit, group)
    some = sliced(students.persons, page, MOST_AT_ONCE)
    heading, view = overview(visit.store, some.items, group, advised=False)
    return show(
        visit, "class", roll=students, some=some, heading=heading, overview=view,
        rules=rules(heading), brief=brief, drill=True,
        address=partial(_behind, address(visit, "answers"), group, some.number),
        unsent=sum(row.failures > 0 for row in lms_scores.listed(visit.store)),
        doubtful=len(review.doubtful(visit.store.snapshot())),
    )  # fmt: skip


@router.get("/answers")
def answers(
    visit: Teaching, student: str = "", topic: str = "", group: str = "", page: int = 1
) -> Response:
    """One student on every topic or on one, or the class on one topic."""
    person = person_by_id(visit, student) if student else None
    some = sliced([person] if person else roll(visit, group).persons, page, MOST_AT_ONCE)
    _, view = overview(visit.store, some.items, advised=False)
    label = found(visit.store.snapshot().derived(topic_labels).get(topic)) if topic else ""
    shown = [topic] if topic else [summary.topic for summary in view.tested if person]
    rows = [row for own in view.students for row in own.gaps if row.answers and row.topic in shown]
    return show(
        visit, "answers", person=person, topic=topic, label=label, brief=brief, some=some,
        rows=sorted(rows, key=lambda row: (row.status != "gap", not person and row.mastery)),
        exercises=view.material.exercises,
    )  # fmt: skip


def _behind(path: str, group: str, page: int, student: str, topic: str = "") -> str:
    whose = {"student": student} if student else {"group": group, "page": page}
    return f"{path}?{urlencode({**whose, 'topic': topic})}"
