"""All that is stored about a student, whether or not it still counts: find it, and erase it."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import Connection, Table, func, or_, select

from reread.store import lms_schema, schema
from reread.store.people import Person, folded
from reread.store.schema import advice, imports, readings, students, voided
from reread.store.schema import student_facts as facts
from reread.store.store import Store, published

TABLES = [
    table
    for table in lms_schema.users.metadata.sorted_tables  # the whole schema, with LTI's tables
    if any(key.references(students) for key in table.foreign_keys)
]
"""Those whose rows belong to a student, and go when the student goes."""

_NAMES = facts.c.kind.not_in(["class", "left-class"])
_SHORTEST_NAME = 4  # in a file's name, a shorter one is more likely a week or a class


def hidden(store: Store, names: Iterable[str] | None = None) -> list[Person]:
    """The students, or those of these names, whom only undone or unfinished imports know.

    Where one was merged into another, `key` is that other's.
    """
    known = select(facts.c.key).where(facts.c.student == students.c.key, published(facts))
    root = func.coalesce(students.c.merged_into, students.c.key)
    query = select(root, students.c.id, students.c.key).order_by(students.c.key)
    query = query.where(students.c.course == store.course, ~known.exists())
    if names is not None:
        names = list(names)
        called = select(facts.c.student).where(_NAMES, facts.c.folded.in_([*map(folded, names)]))
        query = query.where(or_(students.c.key.in_(called), students.c.id.in_(names)))
    with store.database.connection() as connection:
        rows = connection.execute(query)
        return [Person(root, name, keys=(key,), members=(name,)) for root, name, key in rows]


def rows(store: Store, table: Table, person: Person, *conditions: Any) -> Sequence[Any]:
    query = select(table).where(table.c.student.in_(person.keys), *conditions)
    with store.database.connection() as connection:
        return connection.execute(query.order_by(table.c.key)).all()


def former_readings(store: Store, person: Person) -> Sequence[Any]:
    """Those that were undone or voided."""
    gone = select(voided.c.source_id).where(voided.c.course == store.course, published(voided))
    return rows(store, readings, person, or_(~published(readings), readings.c.source_id.in_(gone)))


def advice_for_anyone(store: Store) -> Sequence[Any]:
    query = select(advice).filter_by(course=store.course, student=None).order_by(advice.c.key)
    with store.database.connection() as connection:
        return connection.execute(query).all()


def erase(store: Store, keys: Sequence[int]) -> None:
    """Delete students with every row that refers to them. Then `scrub`."""
    family = or_(students.c.key.in_(keys), students.c.merged_into.in_(keys))
    with store.database.writing() as connection:
        _rename_imports(connection, list(connection.scalars(select(students.c.key).where(family))))
        connection.execute(students.delete().where(family))


def scrub(store: Store) -> list[str]:
    """See `Database.scrub`. The names of imports and the results of jobs may name a student."""
    return store.database.scrub([*TABLES, imports, schema.jobs])


def _rename_imports(connection: Connection, keys: Sequence[int]) -> None:
    """A file may be called after a student. In one with only their work, half a name tells."""
    own = facts.c.student.in_(keys)
    said = connection.scalars(select(facts.c.value).where(own, _NAMES).distinct())
    names = [re.findall(r"[^\W_]+", name) for name in said if len(name) >= _SHORTEST_NAME]
    whole = sorted((r"[\W_]*".join(words) for words in names if words), key=len, reverse=True)
    halves = [word for words in names for word in words if len(word) > 2]
    shared = select(facts.c.key).where(facts.c.batch == imports.c.key, ~own).exists()
    theirs = imports.c.key.in_(select(facts.c.batch).where(own).correlate(None))
    query = select(imports.c.key, imports.c.name, shared).where(theirs)
    for key, name, is_shared in connection.execute(query).all() if whole else ():
        marks = "|".join(whole if is_shared else whole + halves)
        plain = re.sub(rf"(?<![^\W_])({marks})(?![^\W_])", "…", name, flags=re.IGNORECASE)
        connection.execute(imports.update().filter_by(key=key).values(name=plain))
