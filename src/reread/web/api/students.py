"""A course's students: add, change, export and erase them."""

from typing import Annotated, Any

from fastapi import Query

from reread.content import Student
from reread.course.exports import export
from reread.course.roster import classroom, erasure
from reread.course.roster.lookup import student_by_id, student_with_id, students_by_id
from reread.web.api import bodies, replies
from reread.web.api.bodies import Id, Many
from reread.web.api.replies import Changes, Page
from reread.web.api.routing import Window, new_router
from reread.web.guards import CourseTeacher

router = new_router("students")

StudentId = Annotated[Id, Query(alias="id")]


@router.get("/students")
def list_students(ctx: CourseTeacher, window: Window) -> Page[replies.Student]:
    found, total = window.of(students_by_id(ctx.store, window.id), "student")
    return Page(items=[replies.Student.model_validate(person) for person in found], total=total)


@router.post("/students")
def put_students(ctx: CourseTeacher, students: Many[bodies.NewStudent]) -> Changes:
    """Add or replace students by id. They keep their work."""
    given = [Student(**student.model_dump()) for student in students]
    return Changes.of(classroom.put_students(ctx.store, given))


@router.get("/students/record")
def export_student(ctx: CourseTeacher, name: StudentId) -> dict[str, list[dict[str, Any]]]:
    """All that is stored about one student, as the tables that `reread export` writes."""
    record = export.student_record(ctx.store, student_by_id(ctx.store, name).id)
    return {table: [dict(row) for row in rows] for table, rows in record.items()}


@router.delete("/students")
def erase_student(ctx: CourseTeacher, name: StudentId) -> Changes:
    """Delete a student with all their work, for good."""
    return Changes.of(erasure.erase_person(ctx.store, student_with_id(ctx.store, name)))
