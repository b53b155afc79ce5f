"""The list of students: merge, move, export and erase them."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from reread import accounts
from reread.course import tasks
from reread.course.exports import export
from reread.course.roster import classroom
from reread.errors import InputError
from reread.formats.io.saving import json_text
from reread.store import secrets
from reread.store.people import Person
from reread.web.teacher import waiting
from reread.web.teacher.shared import Text, download, person_by_id, roll, saved, show, sliced
from reread.web.visits import Teaching, Visit

router = APIRouter(prefix="/teach/{course}")


def without_a_code(visit: Visit, persons: list[Person]) -> list[Person]:
    held = {s.student for s in secrets.listed(visit.database, kind="code", course=visit.course)}
    return [person for person in persons if held.isdisjoint(person.keys)]


@router.get("/students")
def students(visit: Teaching, group: str = "", page: int = 1) -> Response:
    listed = roll(visit, group)
    return show(
        visit, "students", roll=listed, proposals=classroom.proposed_merges(visit.store)[:50],
        rows=sliced(listed.persons, page),
        uncoded=without_a_code(visit, listed.persons),
    )  # fmt: skip


@router.get("/student")
def student_page(visit: Teaching, student: str) -> Response:
    person = person_by_id(visit, student)
    others = [other for other in roll(visit, "").persons if other != person]
    has_code = not without_a_code(visit, [person])
    return show(visit, "student", person=person, others=others, has_code=has_code)


@router.get("/student/record")
def record(visit: Teaching, student: str) -> Response:
    person = person_by_id(visit, student)
    return download(json_text(export.student_record(visit.store, person.id)), f"{person.id}.json")


@router.post("/student/classes")
def move(visit: Teaching, student: Text, groups: Text = "") -> Response:
    names = [name.strip() for name in groups.split(",") if name.strip()]
    classroom.move_student(visit.store, person_by_id(visit, student).id, names)
    return saved(visit, "student", student=student)


@router.post("/student/revoke")
def revoke(visit: Teaching, student: Text) -> Response:
    accounts.revoke_student(visit.store, person_by_id(visit, student))
    return saved(visit, "student", student=student)


@router.post("/student/merge")
def merge(visit: Teaching, student: Text, other: Text) -> Response:
    pair = [person_by_id(visit, name).id for name in (student, other)]
    return waiting.run(visit, "students", tasks.merge, students=pair)


@router.post("/student/split")
def split(visit: Teaching, member: Text) -> Response:
    return waiting.run(visit, "students", tasks.split, student=member)


@router.post("/student/erase")
def erase(visit: Teaching, student: Text, sure: Annotated[bool, Form()] = False) -> Response:
    _, person = visit.words, person_by_id(visit, student)
    if not sure:
        raise InputError(_("Tick the box to say that you are sure."))
    return waiting.run(visit, "students", tasks.erase, student=person.id)
