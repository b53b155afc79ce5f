"""Void an import. Its rows stay, and stop counting."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence

from sqlalchemy import Connection, Table, and_, bindparam, func, or_, select

from reread.store import refiling, work
from reread.store.codec import to_json
from reread.store.draft import Draft, write_derived
from reread.store.imports import batches, row_keys
from reread.store.schema import answers, imports, parts, readings, students
from reread.store.schema import student_facts as facts
from reread.store.store import Store, published


def later_change(store: Store, batch: int) -> int | None:
    """The number of the last import that built on this one's books, banks or topics."""
    family = func.coalesce(func.nullif(parts.c.owner, 0), parts.c.key)
    in_course = parts.c.course == store.course
    query = select(parts.c.kind, parts.c.key, family).where(in_course, parts.c.batch == batch)
    later = (
        select(parts.c.kind, parts.c.key, family, imports.c.number)
        .join(imports, imports.c.key == parts.c.batch)
        .where(in_course, parts.c.batch > batch, published(parts))
    )

    def ties(kind: str, key: int, owner: int) -> set[int]:
        return {0} if kind == "topic" else {key, owner}

    with store.database.connection() as connection:
        touched = {tie for row in connection.execute(query) for tie in ties(*row)}
        rows = connection.execute(later).all()
    return max((row.number for row in rows if touched & ties(*row[:3])), default=None)


def hand_on_work(store: Store, batch: int) -> None:
    """Give the answers and readings that other imports' files also held to those imports."""
    for table in (answers, readings):
        _hand_on(store, batch, table)


def holders(store: Store, batch: int) -> dict[int, int]:
    """By their numbers, how many of an import's answers other imports repeat or correct."""
    query = select(imports.c.key, imports.c.number, imports.c.repeats).where(
        imports.c.course == store.course, imports.c.state == "published", imports.c.key != batch
    )
    later = answers.alias()
    is_correction = and_(
        later.c.key > answers.c.key,
        later.c.kind != work.WITHDRAWN,
        later.c.time.is_not_distinct_from(answers.c.time),
        *(
            later.c[name] == answers.c[name]
            for name in ("student", "exercise", "quiz", "occurrence")
        ),
    )
    own = answers.c.batch == batch, answers.c.kind != work.WITHDRAWN
    corrected = select(answers.c.key, later.c.batch).join_from(answers, later, is_correction)
    with store.database.connection() as connection:
        others = connection.execute(query.order_by(imports.c.key)).all()
        numbers = {key: number for key, number, _ in others}
        if not any(key > batch for key in numbers):
            return {}
        keys = set(connection.scalars(select(answers.c.key).where(*own)))
        rows = connection.execute(corrected.where(*own))
        holder = {key: numbers[other] for key, other in rows if other in numbers}
    for _, number, repeats in others:
        holder |= dict.fromkeys(keys.intersection(json.loads(repeats).get("answers", ())), number)
    return dict(Counter(holder.values()))


def _hand_on(store: Store, batch: int, table: Table) -> None:
    query = select(imports.c.key, imports.c.repeats).where(
        imports.c.course == store.course, imports.c.state == "published"
    )
    with store.database.connection() as connection:
        stored = {key: json.loads(held) for key, held in connection.execute(query)}
    repeats = {key: set(held.get(table.name, ())) for key, held in stored.items()}
    shared = set(row_keys(store, table, [batch])) & set().union(*repeats.values())
    claims = stored[batch] | {table.name: sorted(repeats.pop(batch) | shared)}
    with store.database.writing() as connection:  # if we are killed, this import still has a claim
        connection.execute(imports.update().filter_by(key=batch).values(repeats=to_json(claims)))
    for heir, held in repeats.items():
        for some in batches(shared & held):
            with store.database.writing() as connection:
                connection.execute(table.update().where(table.c.key.in_(some)).values(batch=heir))
        shared -= held


def void(
    store: Store, batch: int, draft: Draft, heir: int | None, marks: Mapping[int, float]
) -> None:
    """Stop an import from counting. `heir` takes over its content.

    `draft` has the computed results, and `marks` the answers' scores, that go with the undo.
    """
    with store.revising() as connection:
        this = imports.update().where(imports.c.key == batch).values(state="undone")
        merges = connection.execute(this.returning(imports.c.merges)).scalar_one()
        _split(connection, json.loads(merges))
        _keep_active_students(connection, batch)
        refiling.take_back(connection, store.course, batch)
        if heir:
            other = parts.alias()
            newer = select(other.c.key).where(
                other.c.course == store.course, other.c.batch > batch, published(other)
            )
            own = parts.update().where(parts.c.batch == batch, parts.c.key.not_in(newer))
            connection.execute(own.values(batch=heir))
        work.mark_again(connection, marks)
        write_derived(store, connection, draft)


def _split(connection: Connection, merges: Sequence[Sequence[int]]) -> None:
    for other, keep, before in merges:
        merged = students.update().where(students.c.key == other, students.c.merged_into == keep)
        connection.execute(merged.values(merged_into=None if before == other else before))


def _keep_active_students(connection: Connection, batch: int) -> None:
    """Those whom the import brought stay who they are if anything else still holds them.

    Without their name and class, the next child with their number would be taken for them. The
    next import that names them, if there is one, takes those facts over.
    """
    merged, other = students.alias(), facts.alias()
    own = other.c.student == students.c.key, published(other)
    active = or_(
        select(answers).where(answers.c.student == students.c.key, published(answers)).exists(),
        select(readings).where(readings.c.student == students.c.key, published(readings)).exists(),
        select(merged).where(merged.c.merged_into == students.c.key).exists(),
        select(other).where(*own).exists(),
    )
    was_known = select(other).where(*own, other.c.key < facts.c.key).correlate(students, facts)
    heir = select(other.c.batch).where(*own).order_by(other.c.key).limit(1).correlate(students)
    kept = (
        select(facts.c.key, heir.scalar_subquery())
        .join_from(facts, students, students.c.key == facts.c.student)
        .where(facts.c.batch == batch, active, ~was_known.exists())
    )
    if rows := [{"fact": key, "heir": batch} for key, batch in connection.execute(kept)]:
        this = facts.update().where(facts.c.key == bindparam("fact"))
        connection.execute(this.values(batch=bindparam("heir")), rows)
