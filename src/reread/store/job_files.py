"""A job's uploads and downloads. They are in the database, so any server can take any request."""

from collections.abc import Iterator
from itertools import count
from typing import BinaryIO, NamedTuple

from sqlalchemy import func, select
from sqlalchemy.exc import IntegrityError

from reread.errors import NotFoundError
from reread.messages import Message
from reread.store.database import Database
from reread.store.schema import job_files

_PIECE_BYTES = 1_000_000  # each has a transaction of its own, so that students never wait long


class JobFile(NamedTuple):
    """One of a job's files, which are numbered from 0."""

    job: int
    number: int
    name: str
    size: int


def add(database: Database, job: int, number: int, name: str, content: BinaryIO) -> None:
    """Store a file in pieces, of which even an empty file has one."""
    row = {"job": job, "number": number, "name": name}
    for piece in count():
        data = content.read(_PIECE_BYTES)
        if piece and not data:
            return
        try:
            with database.noting() as connection:
                connection.execute(job_files.insert(), row | {"piece": piece, "data": data})
        except IntegrityError:  # the job was discarded meanwhile
            raise NotFoundError(Message("The files are no longer here. Add them again.")) from None


def listed(database: Database, job: int) -> list[JobFile]:
    same = job_files.c.job, job_files.c.number, job_files.c.name
    query = select(*same, func.sum(func.length(job_files.c.data))).where(job_files.c.job == job)
    with database.connection() as connection:
        rows = connection.execute(query.group_by(*same).order_by(job_files.c.number))
        return [JobFile(*row) for row in rows]


def pieces(database: Database, file: JobFile) -> Iterator[bytes]:
    """Yield a file's bytes, and hold no connection between two pieces."""
    query = select(job_files.c.data).filter_by(job=file.job, number=file.number)
    for piece in range(-(-file.size // _PIECE_BYTES)):
        with database.connection() as connection:
            data = connection.scalar(query.filter_by(piece=piece))
        if data is None:
            raise NotFoundError(Message("The files are no longer here. Add them again."))
        yield data


def delete(database: Database, job: int) -> None:
    with database.writing() as connection:
        connection.execute(job_files.delete().filter_by(job=job))
