"""What a teacher has chosen: corrections, and the questions released to students."""

from collections.abc import Iterable

from sqlalchemy import Connection

from reread.store.imports import batches
from reread.store.parts import StoredCorrection
from reread.store.schema import corrections, releases
from reread.store.store import Store


def replace_corrections(
    store: Store,
    connection: Connection,
    old: Iterable[StoredCorrection],
    new: Iterable[StoredCorrection],
) -> None:
    for row in old:
        values = row._asdict() | {"course": store.course}
        same = [column == values[column.name] for column in corrections.primary_key]
        connection.execute(corrections.delete().where(*same))
    for row in new:
        connection.execute(corrections.insert().values(course=store.course, **row._asdict()))


def set_released(store: Store, keys: Iterable[int], released: bool) -> None:
    with store.revising() as connection:
        for some in batches(keys):
            chosen = releases.c.course == store.course, releases.c.exercise.in_(some)
            connection.execute(releases.delete().where(*chosen))
            if released:
                rows = [{"course": store.course, "exercise": key} for key in some]
                connection.execute(releases.insert(), rows)
