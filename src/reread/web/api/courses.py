"""List and create courses."""

from fastapi import HTTPException

from reread.course.hosting import NameTakenError
from reread.course.types import Store
from reread.web.api import bodies, replies
from reread.web.api.routing import new_router
from reread.web.guards import CourseTeacher, Teacher

router = new_router("courses", "/courses")


@router.get("")
def list_courses(ctx: Teacher) -> list[replies.Course]:
    """Those that the token opens."""
    assert ctx.account
    return [replies.Course(id=key, name=name) for key, name in ctx.account.courses.items()]


@router.post("", status_code=201)
def create_course(ctx: Teacher, given: bodies.NewCourse) -> replies.CourseDetail:
    """An empty course, for the token's teacher. Each course on a server has its own name."""
    assert ctx.account
    if not ctx.account.opens_every_course:
        raise HTTPException(403, "This token opens one course. Use a token for all of yours.")
    try:
        store = ctx.site.courses.create(ctx.teacher, **given.model_dump())
    except NameTakenError as error:
        raise HTTPException(409, str(error)) from None
    return _detail(store)


@router.get("/{course}")
def get_course(ctx: CourseTeacher) -> replies.CourseDetail:
    return _detail(ctx.store)


def _detail(store: Store) -> replies.CourseDetail:
    snapshot = store.snapshot()
    return replies.CourseDetail(
        id=store.course,
        name=snapshot.name,
        language=snapshot.language,
        revision=snapshot.revision,
        sections=len(snapshot.live("section")),
        questions=len(snapshot.live("exercise")),
        topics=len(snapshot.live("topic")),
    )
