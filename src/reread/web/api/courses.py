"""List and create courses."""

from fastapi import HTTPException

from reread.course import Course
from reread.store import Store, course_keys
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
    if ctx.account.secret.course is not None:
        raise HTTPException(403, "This token opens one course. Use a token for all of yours.")
    if given.name in course_keys(ctx.database):
        raise HTTPException(409, f"There is a course named {given.name!r}. Choose another name.")
    store = Course.create(ctx.database, **given.model_dump()).store
    ctx.adopt(store)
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
