"""The forms that teachers have just sent, each with its encrypted reply."""

from datetime import timedelta

from sqlalchemy import select

from reread.store.codec import micros, now
from reread.store.database import Database
from reread.store.schema import submissions

KEPT = timedelta(hours=1)
_LEASE = timedelta(minutes=2)  # after this, a form with no reply is taken to have been cut short


def claim(database: Database, digest: str, secret: int) -> bool:
    """Note that a session has sent a form. Gives False if it has sent that form before."""
    row = {"digest": digest, "secret": secret, "expires": now() + micros(_LEASE), "is_page": False}
    new = database.insert_new(submissions).returning(submissions.c.digest)
    with database.noting() as connection:
        connection.execute(submissions.delete().where(submissions.c.expires < now()))
        return bool(connection.execute(new, row).all())


def keep_reply(database: Database, digest: str, reply: bytes, *, is_page: bool) -> None:
    this = submissions.update().filter_by(digest=digest)
    with database.noting() as connection:
        connection.execute(this.values(reply=reply, is_page=is_page, expires=now() + micros(KEPT)))


def find_reply(database: Database, digest: str) -> bytes | None:
    query = select(submissions.c.reply).filter_by(digest=digest)
    with database.connection() as connection:
        reply: bytes | None = connection.scalar(query.where(submissions.c.expires > now()))
    return reply


def forget(database: Database, **same: object) -> None:
    with database.noting() as connection:
        connection.execute(submissions.delete().filter_by(**same))
