"""A course's connection to the learning platform that its results are fetched from."""

from dataclasses import asdict, dataclass, field, fields

from sqlalchemy import select

from reread.store.schema import connections
from reread.store.store import Store


@dataclass(frozen=True, slots=True)
class StoredConnection:
    """A row of `connections`. `fetched` is the time of the last fetch that was stored."""

    kind: str
    site: str
    public_only: bool
    remote_id: str
    remote_name: str
    sealed_token: bytes = field(repr=False)
    fetched: int | None = None
    seen: str = field(default="", repr=False)


_COLUMNS = [connections.c[column.name] for column in fields(StoredConnection)]


def find(store: Store) -> StoredConnection | None:
    with store.database.connection() as connection:
        row = connection.execute(select(*_COLUMNS).filter_by(course=store.course)).first()
    return StoredConnection(*row) if row else None


def put(store: Store, stored: StoredConnection) -> None:
    """Store the course's connection, in place of any that it has."""
    values = asdict(stored)
    with store.database.writing() as connection:
        connection.execute(
            store.database.insert_new(connections), values | {"course": store.course}
        )
        connection.execute(connections.update().filter_by(course=store.course).values(values))


def note_fetch(store: Store, used: StoredConnection, time: int, seen: str) -> None:
    """Remember a fetch, unless the course has been connected elsewhere since it began."""
    same = connections.update().filter_by(
        course=store.course, site=used.site, remote_id=used.remote_id
    )
    with store.database.writing() as connection:
        connection.execute(same.values(fetched=time, seen=seen))


def delete(store: Store) -> bool:
    """Delete the connection and wipe its bytes. Gives False if there was none."""
    with store.database.writing() as connection:
        found = connection.execute(connections.delete().filter_by(course=store.course)).rowcount
    if found:
        store.database.scrub([connections])
    return bool(found)
