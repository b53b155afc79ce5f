"""LMSs, their courses and users, Reread's key, and tickets that work once."""

import json
from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta
from secrets import token_urlsafe
from typing import Any, Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, select

from reread.store import people
from reread.store.codec import digest, micros, now, to_json
from reread.store.database import Database
from reread.store.lms_schema import contexts, keys, links, platforms, scores, tickets, users
from reread.store.schema import secrets, students, teachers
from reread.store.store import Store
from reread.store.teachers import FROM_AN_LMS

Ticket = Literal["login", "launch", "landing", "code", "registration"]

LIFETIMES: dict[Ticket, timedelta] = {
    "login": timedelta(minutes=10),
    "launch": timedelta(hours=1),
    "landing": timedelta(minutes=10),
    "code": timedelta(hours=24),
    "registration": timedelta(days=7),  # it may have to wait for an administrator
}


class Platform(NamedTuple):
    """An LMS. `deployments` and `sites`, the origins that may frame it, are joined by spaces."""

    teacher: int
    issuer: str
    client_id: str
    login_url: str
    token_url: str
    keys_url: str
    deployments: str = ""
    sites: str = ""
    audience: str = ""
    key: int = 0


class Context(NamedTuple):
    """A course in an LMS."""

    platform: int
    course: int
    deployment: str
    id: str
    title: str
    roster_url: str
    key: int = 0

    def teacher_name(self, user: str) -> str:
        return f"{FROM_AN_LMS}{self.key}: {user}"


def private_key(database: Database, make: Callable[[], str]) -> str:
    """Where two processes make one at once, both end up with the first."""
    with database.connection() as connection:
        if pem := connection.scalar(select(keys.c.pem)):
            return str(pem)
    row = {"name": "tool", "pem": make()}
    with database.writing() as connection:
        connection.execute(database.insert_new(keys), row)
        return str(connection.scalar(select(keys.c.pem)))


def issue(database: Database, kind: Ticket, payload: object) -> str:
    text, expires = token_urlsafe(24), now() + micros(LIFETIMES[kind])
    row = {"digest": digest(text), "kind": kind, "payload": to_json(payload), "expires": expires}
    with database.writing() as connection:
        connection.execute(tickets.delete().where(tickets.c.expires < now()))
        connection.execute(tickets.insert(), row)
    return text


def peek(database: Database, kind: Ticket, text: str) -> Any:
    """A ticket's payload, or None if it is unknown, used or too old."""
    with database.connection() as connection:
        payload = connection.scalar(select(tickets.c.payload).where(*_ticket(kind, text)))
    return json.loads(payload or "null")


def redeem(database: Database, kind: Ticket, text: str) -> Any:
    """Read an entry as `peek` does and delete it, so that only one caller gets it."""
    used = tickets.delete().where(*_ticket(kind, text)).returning(tickets.c.payload)
    with database.writing() as connection:
        return json.loads(connection.scalar(used) or "null")


def _ticket(kind: Ticket, text: str) -> tuple[ColumnElement[bool], ...]:
    same = tickets.c.digest == digest(text.strip())
    return same, tickets.c.kind == kind, tickets.c.expires > now()


def find_platforms(database: Database, **same: object) -> list[Platform]:
    query = select(*(platforms.c[name] for name in Platform._fields)).filter_by(**same)
    with database.connection() as connection:
        return [Platform(*row) for row in connection.execute(query.order_by(platforms.c.key))]


def add_platform(database: Database, platform: Platform) -> bool:
    """Store a platform. Return False if its issuer and client id are taken."""
    new = database.insert_new(platforms).returning(platforms.c.key)
    with database.writing() as connection:
        return bool(connection.execute(new, _values(platform)).all())


def change_platform(database: Database, key: int, deployments: str, sites: str) -> None:
    this = platforms.update().filter_by(key=key)
    with database.writing() as connection:
        connection.execute(this.values(deployments=deployments, sites=sites))


def delete_platform(database: Database, key: int) -> None:
    with database.writing() as connection:
        connection.execute(platforms.delete().filter_by(key=key))


def find_contexts(database: Database, **same: object) -> list[Context]:
    query = select(*(contexts.c[name] for name in Context._fields)).filter_by(**same)
    with database.connection() as connection:
        return [Context(*row) for row in connection.execute(query.order_by(contexts.c.key))]


def save_context(database: Database, context: Context) -> None:
    """Add one that has no key yet, unless it is connected already. Update any other."""
    change = contexts.update().filter_by(key=context.key)
    with database.writing() as connection:
        connection.execute(
            change if context.key else database.insert_new(contexts), _values(context)
        )


def disconnect(database: Database, context: Context) -> None:
    """Its links, queued scores and teachers go too, and the course's framed sessions end."""
    with database.writing() as connection:
        connection.execute(contexts.delete().filter_by(key=context.key))
        delete_teachers(connection, context)
        connection.execute(secrets.delete().filter_by(kind="frame", course=context.course))


def delete_teachers(connection: Connection, context: Context) -> None:
    """Delete the teachers who came by one of an LMS's courses."""
    theirs = teachers.c.name.startswith(context.teacher_name(""))
    connection.execute(teachers.delete().where(theirs))


def known_users(store: Store, platform: int, user: str | None = None) -> dict[str, str]:
    """Each student's id here, by their id in the LMS."""
    query = select(users.c.id, students.c.id).join_from(users, students)
    query = query.where(users.c.course == store.course, users.c.platform == platform)
    query = query if user is None else query.where(users.c.id == user)
    with store.database.connection() as connection:
        return dict(connection.execute(query).all())


def teacher_users(database: Database, context: Context) -> set[str]:
    """The LMS's ids of those who have opened this course of it as teachers."""
    start = context.teacher_name("")
    with database.connection() as connection:
        names = connection.scalars(select(teachers.c.name).where(teachers.c.name.startswith(start)))
        return {name.removeprefix(start) for name in names}


def delete_student(store: Store, key: int) -> None:
    with store.database.writing() as connection:
        connection.execute(students.delete().filter_by(key=key))


def add_users(store: Store, platform: int, found: dict[str, int]) -> None:
    """`found` has each student's key by their id in the LMS."""
    row = {"course": store.course, "platform": platform}
    with store.database.writing() as connection:
        rows = [row | {"id": user, "student": key} for user, key in found.items()]
        connection.execute(store.database.insert_new(users), rows)


def user_rows(store: Store, persons: Sequence[people.Person]) -> Iterator[Sequence[object]]:
    """For an export: who each student is in an LMS, with their scores and what it was sent."""
    names = {key: person.id for person in persons for key in person.keys}
    query = (
        select(users.c.student, platforms.c.issuer, users.c.id, links.c.title)
        .add_columns(scores.c.score, scores.c.sent)
        .join_from(users, platforms)
        .outerjoin(scores, (scores.c.student == users.c.student) & (scores.c.user_id == users.c.id))
        .outerjoin(links, links.c.key == scores.c.link)
        .where(users.c.course == store.course)
    )
    with store.database.connection() as connection:
        rows = connection.execute(query.order_by(users.c.student, scores.c.key)).all()
    return ((names[key], *rest) for key, *rest in rows if key in names)


def _values(row: Platform | Context) -> dict[str, Any]:
    return {name: value for name, value in row._asdict().items() if name != "key"}
