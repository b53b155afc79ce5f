"""The ids of the xAPI statements that have been exported, so that a later export can void them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import select

from reread.store.people import Person
from reread.store.schema import exported_statements as table
from reread.store.store import Store


class Exported(NamedTuple):
    """The ids of one student's statements: those that stand, and those that are voided."""

    standing: frozenset[str] = frozenset()
    voided: frozenset[str] = frozenset()


def of_students(store: Store, keys: Sequence[int]) -> dict[int, Exported]:
    found = dict.fromkeys(keys, Exported())
    with store.database.connection() as connection:
        for row in connection.execute(select(table).where(table.c.student.in_(keys))):
            found[row.student] = Exported(
                frozenset(row.standing.split()), frozenset(row.voided.split())
            )
    return found


def save(store: Store, by_student: Mapping[int, Exported]) -> None:
    if not by_student:
        return
    with store.database.writing() as connection:
        for key, ids in by_student.items():
            values = {"standing": " ".join(ids.standing), "voided": " ".join(ids.voided)}
            connection.execute(store.database.insert_new(table), values | {"student": key})
            connection.execute(table.update().filter_by(student=key).values(values))


def rows(store: Store, persons: Sequence[Person]) -> Iterator[Sequence[object]]:
    """List each id for a student's own export, with whether it is voided."""
    for person in persons:
        for ids in of_students(store, person.keys).values():
            for name in sorted(ids.standing | ids.voided):
                yield person.id, name, name in ids.voided
