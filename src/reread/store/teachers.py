"""Teachers, and the courses that each of them teaches."""

from sqlalchemy import bindparam, select

from reread.store.codec import storable
from reread.store.database import Database
from reread.store.schema import courses, teachers, teaching

FROM_AN_LMS = "LMS course "
"""Starts the name of each teacher who came by a launch."""

_TAUGHT = (
    select(courses.c.key, courses.c.name)
    .join(teaching, teaching.c.course == courses.c.key)
    .where(teaching.c.teacher == bindparam("teacher"), courses.c.revision > 0)
    .order_by(courses.c.key)
)


def enrol(database: Database, name: str) -> int:
    """The key of the teacher with this name, who is added if they are new."""
    name = storable(name)
    with database.writing() as connection:
        connection.execute(database.insert_new(teachers), {"name": name})
        return int(connection.scalars(select(teachers.c.key).filter_by(name=name)).one())


def direct(database: Database) -> dict[str, int]:
    """The key of each teacher who signs in to Reread itself, and not through an LMS, by name."""
    query = select(teachers.c.name, teachers.c.key).where(~teachers.c.name.startswith(FROM_AN_LMS))
    with database.connection() as connection:
        return dict(connection.execute(query).all())


def assign(database: Database, teacher: int, course: int) -> None:
    with database.writing() as connection:
        connection.execute(database.insert_new(teaching), {"teacher": teacher, "course": course})


def taught(database: Database, teacher: int) -> dict[int, str]:
    """The name of each of a teacher's courses, by its key."""
    return dict(database.rows(_TAUGHT, teacher=teacher))


def of_course(database: Database, course: int) -> list[int]:
    with database.connection() as connection:
        return list(connection.scalars(select(teaching.c.teacher).filter_by(course=course)))


def untaught(database: Database) -> list[int]:
    """The courses that have no teacher, such as those made by a command."""
    query = select(courses.c.key).where(courses.c.key.not_in(select(teaching.c.course)))
    with database.connection() as connection:
        return list(connection.scalars(query.where(courses.c.revision > 0)))
