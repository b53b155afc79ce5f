"""What xAPI adds to answers: voiding, and readings that come in files."""

from collections.abc import Collection, Iterable, Sequence

from sqlalchemy import Table, bindparam, select

from reread.store.imports import batches
from reread.store.schema import readings, voided
from reread.store.store import Store, published


def voided_among(store: Store, ids: Iterable[str]) -> set[str]:
    query = select(voided.c.source_id).where(voided.c.course == store.course, published(voided))
    with store.database.connection() as connection:
        return {
            name
            for some in batches(ids)
            for name in connection.scalars(query.where(voided.c.source_id.in_(some)))
        }


def void(store: Store, ids: Collection[str], batch: int | None = None) -> None:
    """Answers and readings with these ids stop counting, also if they have yet to come."""
    for some in batches(ids):
        rows = [{"course": store.course, "source_id": name, "batch": batch} for name in some]
        with store.database.writing() as connection:
            connection.execute(voided.insert(), rows)


def known_readings(store: Store, students: Sequence[int]) -> dict[tuple[object, ...], int]:
    """Each one's key, by two marks: its student and id, and its student, section and time."""
    names = ("key", "student", "source_id", "section", "time")
    query = select(*(readings.c[name] for name in names)).where(published(readings))
    with store.database.connection() as connection:
        return {
            mark: row.key
            for some in batches(students)
            for row in connection.execute(query.where(readings.c.student.in_(some)))
            for mark in ((row.student, row.source_id), (row.student, row.section, row.time))
        }


def keep_past_undo(store: Store, table: Table, keys: Iterable[int]) -> None:
    """Answers or readings of a file that were also sent: from now on they belong to no import."""
    other = table.alias()
    recorded = select(other.c.key).where(
        other.c.student == table.c.student,
        other.c.source_id == table.c.source_id,
        other.c.batch.is_(None),
    )
    free = table.update().where(table.c.key == bindparam("own"), ~recorded.exists())
    if rows := [{"own": key} for key in keys]:
        with store.database.writing() as connection:
            connection.execute(free.values(batch=None), rows)


def add_readings(store: Store, rows: Iterable[dict[str, object]]) -> None:
    for some in batches(rows):
        with store.database.writing() as connection:
            connection.execute(store.database.insert_new(readings), some)
