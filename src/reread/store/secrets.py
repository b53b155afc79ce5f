"""The hashes of what people sign in with, and recent wrong guesses."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from sqlalchemy import Connection, bindparam, func, or_, select

from reread.store.codec import now
from reread.store.database import Database
from reread.store.schema import guesses, secrets, students

Kind = Literal["link", "code", "session", "frame", "token"]
"""A `frame` is a session that an LMS has opened, and may show in a frame."""


class Secret(NamedTuple):
    """It belongs to a teacher or to a student. With a `course`, it opens no other."""

    kind: Kind
    teacher: int | None = None
    student: int | None = None
    course: int | None = None
    label: str = ""
    expires: int | None = None
    made: int = 0
    key: int = 0


_COLUMNS = [secrets.c[name] for name in Secret._fields]
_FIND = (
    select(*_COLUMNS, students.c.id)
    .outerjoin_from(secrets, students, students.c.key == secrets.c.student)
    .where(
        secrets.c.digest == bindparam("digest"),
        or_(secrets.c.expires.is_(None), secrets.c.expires > bindparam("now")),
    )
)


def add(connection: Connection, digest: str, secret: Secret) -> None:
    values = secret._asdict() | {"digest": digest, "made": now()}
    del values["key"]
    connection.execute(secrets.insert(), values)


def find(database: Database, digest: str) -> tuple[Secret, str | None] | None:
    """A secret that is still good, with the id of its student."""
    rows = database.rows(_FIND, digest=digest, now=now())
    return next(((Secret(*row[:-1]), row.id) for row in rows), None)


def listed(database: Database, **same: object) -> list[Secret]:
    with database.connection() as connection:
        rows = connection.execute(select(*_COLUMNS).filter_by(**same).order_by(secrets.c.key))
        return [Secret(*row) for row in rows]


def delete(connection: Connection, **same: object) -> bool:
    """Whether there was such a secret."""
    return bool(connection.execute(secrets.delete().filter_by(**same)).rowcount)


def delete_expired(connection: Connection) -> None:
    connection.execute(secrets.delete().where(secrets.c.expires < now()))


def count_guesses(database: Database, bucket: str, since: int) -> int:
    query = select(func.count()).where(guesses.c.bucket == bucket, guesses.c.time > since)
    with database.connection() as connection:
        return connection.scalar(query) or 0


def note_guess(database: Database, buckets: Sequence[str], forget_before: int) -> None:
    with database.noting() as connection:
        connection.execute(guesses.delete().where(guesses.c.time < forget_before))
        connection.execute(guesses.insert(), [{"bucket": name, "time": now()} for name in buckets])
