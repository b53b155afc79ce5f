"""The list of students: merge, move, export and erase them."""

from fastapi import APIRouter, Response

from reread import accounts
from reread.course import tasks
from reread.course.exports import export
from reread.course.roster import classroom
from reread.course.roster.lookup import class_list, student_by_id
from reread.formats.io.saving import json_text
from reread.web.guards import CourseTeacher
from reread.web.teacher import waiting
from reread.web.teacher.forms import ask_first, edited_list
from reread.web.teacher.shared import Text, download, paginate, render_page, saved

router = APIRouter(prefix="/teach/{course}")


@router.get("/students")
def students(ctx: CourseTeacher, group: str = "", page: int = 1) -> Response:
    listed = class_list(ctx.store, group)
    return render_page(
        ctx,
        "students",
        class_list=listed,
        proposals=classroom.proposed_merges(ctx.store)[:50],
        rows=paginate(listed.persons, page),
        uncoded=accounts.without_a_code(ctx.store, listed.persons),
    )


@router.get("/student")
def student_page(ctx: CourseTeacher, student: str) -> Response:
    person = student_by_id(ctx.store, student)
    others = [other for other in class_list(ctx.store, "").persons if other != person]
    has_code = not accounts.without_a_code(ctx.store, [person])
    return render_page(ctx, "student", person=person, others=others, has_code=has_code)


@router.get("/student/record")
def record(ctx: CourseTeacher, student: str) -> Response:
    person = student_by_id(ctx.store, student)
    return download(json_text(export.student_record(ctx.store, person.id)), f"{person.id}.json")


@router.post("/student/classes")
def move(ctx: CourseTeacher, student: Text) -> Response:
    person = student_by_id(ctx.store, student)
    classroom.move_student(ctx.store, person.id, edited_list(ctx, "groups", person.groups))
    return saved(ctx, "student", student=student)


@router.post("/student/revoke")
def revoke(ctx: CourseTeacher, student: Text) -> Response:
    person, _ = student_by_id(ctx.store, student), ctx.translator
    warning = _("{name} is signed out, and needs a new card.", name=person.label)
    ask_first(ctx, _("Revoke the code"), warning, back="students")
    accounts.revoke_student(ctx.store, person)
    return saved(ctx, "student", student=student)


@router.post("/student/merge")
def merge(ctx: CourseTeacher, student: Text, other: Text) -> Response:
    pair = [student_by_id(ctx.store, name).id for name in (student, other)]
    return waiting.run(ctx, "students", tasks.merge, students=pair)


@router.post("/student/split")
def split(ctx: CourseTeacher, member: Text) -> Response:
    return waiting.run(ctx, "students", tasks.split, student=member)


@router.post("/student/erase")
def erase(ctx: CourseTeacher, student: Text) -> Response:
    person, _ = student_by_id(ctx.store, student), ctx.translator
    warning = _(
        "This deletes the student’s name, answers, reading and advice for good. It can’t be undone."
    )
    ask_first(ctx, _("Erase {name}", name=person.label), warning, back="students")
    return waiting.run(ctx, "students", tasks.erase, student=person.id)
