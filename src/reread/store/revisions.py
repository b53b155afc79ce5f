"""How often each of a student's answers has changed, by a correction, an undo or a new key."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from sqlalchemy import select

from reread.store import work
from reread.store.people import Person
from reread.store.schema import answers, imports, parts
from reread.store.store import Store
from reread.store.work import Row


class Revisions(NamedTuple):
    """Every row that an answer has had. `changes` never falls, and rises with each change."""

    rows: list[Row]
    changes: int
    is_marked_again: bool


def question_edits(store: Store) -> dict[int, int]:
    """By each question's key, how often it has changed. An undo is one more change."""
    query = (
        select(parts.c.key, imports.c.state)
        .join_from(parts, imports, imports.c.key == parts.c.batch)
        .where(parts.c.course == store.course, parts.c.kind == "exercise")
        .where(imports.c.state.in_(["published", "undone"]))
    )
    edits: dict[int, int] = {}
    with store.database.connection() as connection:
        for key, state in connection.execute(query):
            edits[key] = edits.get(key, -1) + (2 if state == "undone" else 1)
    return edits


def of_answers(
    store: Store, person: Person, counting: Iterable[Row], edits: Mapping[int, int]
) -> list[Revisions]:
    """List a student's answers. `counting` has their rows that are neither undone nor voided."""
    query = (
        select(*(answers.c[name] for name in Row._fields))
        .outerjoin_from(answers, imports, imports.c.key == answers.c.batch)
        .where(answers.c.student.in_(person.keys))
        .where(answers.c.batch.is_(None) | imports.c.state.in_(["published", "undone"]))
    )
    by_answer: dict[object, list[Row]] = {}
    with store.database.connection() as connection:
        for row in map(Row._make, connection.execute(query.order_by(answers.c.key))):
            by_answer.setdefault(work.identity(row), []).append(row)
    keys, found = {row.key for row in counting}, []
    for rows in by_answer.values():
        new_keys = edits.get(rows[0].exercise, 0) if any(row.by_key for row in rows) else 0
        taken_back = sum(row.key not in keys for row in rows)
        found.append(Revisions(rows, len(rows) - 1 + taken_back + new_keys, bool(new_keys)))
    return found
