"""List and create courses."""

from fastapi import HTTPException

from reread.course import Course
from reread.store import Store, course_keys
from reread.web.api import bodies, replies
from reread.web.api.routing import new_router
from reread.web.visits import Teacher, Teaching

router = new_router("courses", "/courses")


@router.get("")
def list_courses(visit: Teacher) -> list[replies.Course]:
    """Those that the token opens."""
    assert visit.account
    return [replies.Course(id=key, name=name) for key, name in visit.account.courses.items()]


@router.post("", status_code=201)
def create_course(visit: Teacher, given: bodies.NewCourse) -> replies.CourseDetail:
    """An empty course, for the token's teacher. Each course on a server has its own name."""
    assert visit.account
    if visit.account.secret.course is not None:
        raise HTTPException(403, "This token opens one course. Use a token for all of yours.")
    if given.name in course_keys(visit.database):
        raise HTTPException(409, f"There is a course named {given.name!r}. Choose another name.")
    store = Course.create(visit.database, **given.model_dump()).store
    visit.adopt(store)
    return _detail(store)


@router.get("/{course}")
def get_course(visit: Teaching) -> replies.CourseDetail:
    return _detail(visit.store)


def _detail(store: Store) -> replies.CourseDetail:
    now = store.snapshot()
    return replies.CourseDetail(
        id=store.course,
        name=now.name,
        language=now.language,
        revision=now.revision,
        sections=len(now.live("section")),
        questions=len(now.live("exercise")),
        topics=len(now.live("topic")),
    )
