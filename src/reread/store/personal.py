"""All that is stored about a student, whether or not it still counts: find it, and erase it."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import Connection, Table, inspect, or_, select

from reread.store import lms_schema, redaction, schema, upgrade
from reread.store.database import StoreError
from reread.store.people import Person
from reread.store.redaction import Redactor
from reread.store.schema import advice, readings, students, voided
from reread.store.schema import student_facts as facts
from reread.store.store import Store, published

TABLES = [
    table
    for table in lms_schema.users.metadata.sorted_tables  # the whole schema, with LTI's tables
    if any(key.references(students) for key in table.foreign_keys) and table is not students
]
"""Those whose rows belong to a student, and go when the student goes."""

_NAMES = facts.c.kind.not_in(["class", "left-class"])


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


def family(store: Store, keys: Sequence[int]) -> list[int]:
    """The keys of these students, and of all who were merged into them."""
    query = select(students.c.key).where(
        or_(students.c.key.in_(keys), students.c.merged_into.in_(keys))
    )
    with store.database.connection() as connection:
        return list(connection.scalars(query))


def redactor(store: Store, keys: Sequence[int], common: Collection[str]) -> Redactor:
    """Make a `Redactor` for every name, id and address that these students have had."""
    query = select(facts.c.value).where(facts.c.student.in_(keys), _NAMES, facts.c.value != "")
    with store.database.connection() as connection:
        return Redactor(connection.scalars(query.distinct()), common)


def erase(store: Store, keys: Sequence[int], names: Redactor) -> None:
    """Delete a `family` with every row and label that refers to it. Then `scrub`."""
    with store.database.writing() as connection:
        redaction.redact_labels(connection, store.course, keys, names)
        redaction.forget_decisions(connection, store.course, names)
        connection.execute(students.delete().where(students.c.key.in_(keys)))


def erase_from_backups(store: Store, keys: Sequence[int], names: Redactor) -> list[str]:
    """Erase a `family` from the backups of upgrades, and name those that can't be changed."""
    failed = []
    for backup in upgrade.backups(store.database):
        try:
            with upgrade.editing(store.database, backup) as connection:
                _erase_copy(connection, store.course, keys, names)
        except StoreError:
            failed.append(backup)
    return failed


def _erase_copy(connection: Connection, course: int, keys: Sequence[int], names: Redactor) -> None:
    """A backup may lack later tables and foreign keys, or be of an earlier file of this name."""
    query = select(facts.c.student).where(
        facts.c.student.in_(keys), facts.c.value.in_(names.names), _NAMES
    )
    held = list(connection.scalars(query.distinct()))
    present = inspect(connection).get_table_names()
    redaction.redact_labels(connection, course, held, names)
    if schema.decisions.name in present:
        redaction.forget_decisions(connection, course, names)
    if schema.refilings.name in present:
        theirs = select(schema.answers.c.key).where(schema.answers.c.student.in_(held))
        connection.execute(schema.refilings.delete().where(schema.refilings.c.answer.in_(theirs)))
    for waiting in (schema.job_files, schema.jobs):
        if waiting.name in present:
            connection.execute(waiting.delete())
    for table in (table for table in TABLES if table.name in present):
        connection.execute(table.delete().where(table.c.student.in_(held)))
    apart = students.update().where(students.c.merged_into.in_(held))
    connection.execute(apart.values(merged_into=None))  # they may have been split since
    connection.execute(students.delete().where(students.c.key.in_(held)))


def scrub(store: Store) -> list[str]:
    """See `Database.scrub`. Labels, decisions and the results of jobs may name a student."""
    labelled = [schema.imports, schema.parts, schema.computed, schema.decisions, schema.jobs]
    return store.database.scrub(
        [students, *TABLES, schema.refilings, schema.submissions, schema.job_files, *labelled]
    )
