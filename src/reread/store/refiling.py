"""File stored answers under another question or sitting, in a way that an undo takes back."""

import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select

from reread.store.codec import to_json
from reread.store.parts import StoredCorrection
from reread.store.schema import answers, corrections, refilings, students
from reread.store.store import Store, published
from reread.store.work import Row

_PLACE = ("exercise", "source_id", "time", "quiz", "occurrence", "moment")
_COPIED_BY = "repair"  # in a correction's detail, the key of the import that copied it


class Refiling(NamedTuple):
    """What a repair changes. Each of `answers` is a stored row, as it is and as it is to be."""

    answers: Sequence[tuple[Row, Row]] = ()
    corrections: Sequence[StoredCorrection] = ()


def rows_for(store: Store, exercises: Iterable[int]) -> list[Row]:
    """Every stored answer to some questions, also those that don't count."""
    query = (
        select(*(answers.c[name] for name in Row._fields))
        .join_from(answers, students, students.c.key == answers.c.student)
        .where(students.c.course == store.course, answers.c.exercise.in_(list(exercises)))
    )
    with store.database.connection() as connection:
        return [Row._make(row) for row in connection.execute(query.order_by(answers.c.key))]


def unchecked_imports(store: Store) -> set[int]:
    """The keys of the imports that release 0.1.0 made, which could store an answer again.

    Every later release says of each imported answer whether a key marked it.
    """
    query = (
        select(answers.c.batch)
        .join_from(answers, students, students.c.key == answers.c.student)
        .where(students.c.course == store.course, published(answers))
        .where(answers.c.by_key.is_(None), answers.c.batch.is_not(None))
    )
    with store.database.connection() as connection:
        return set(connection.scalars(query.distinct()))


def apply(connection: Connection, course: int, batch: int, refiling: Refiling) -> None:
    if refiling.answers:
        before = [_place(old) | {"batch": batch, "answer": old.key} for old, _ in refiling.answers]
        connection.execute(refilings.insert(), before)
        _move(connection, [_place(new) | {"answer": new.key} for _, new in refiling.answers])
    for correction in refiling.corrections:
        detail = to_json(json.loads(correction.detail) | {_COPIED_BY: batch})
        values = correction._replace(detail=detail)._asdict()
        connection.execute(corrections.insert().values(course=course, **values))


def take_back(connection: Connection, course: int, batch: int) -> None:
    """Put back what an import has refiled, and delete the corrections that it copied."""
    query = select(refilings.c.answer, *(refilings.c[name] for name in _PLACE))
    rows = connection.execute(query.where(refilings.c.batch == batch)).all()
    _move(connection, [row._asdict() for row in rows])
    connection.execute(refilings.delete().where(refilings.c.batch == batch))
    mark = to_json({_COPIED_BY: batch}).removeprefix("{")
    copied = corrections.c.detail.endswith(mark)
    connection.execute(corrections.delete().where(corrections.c.course == course, copied))


def _place(row: Row) -> dict[str, object]:
    return {name: getattr(row, name) for name in _PLACE}


def _move(connection: Connection, places: Sequence[dict[str, object]]) -> None:
    if places:
        connection.execute(answers.update().where(answers.c.key == bindparam("answer")), places)
