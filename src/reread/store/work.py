"""Answers and readings. Rows are only added: of an answer's rows, the latest that counts stands."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import Any, NamedTuple

from sqlalchemy import bindparam, func, select

from reread.content import Answer, AnswerKind, Reading
from reread.store.codec import from_micros
from reread.store.people import Person, everyone
from reread.store.schema import answers, readings, students
from reread.store.store import Store, published

_DAY = 86_400_000_000
_STUDENTS_AT_ONCE = 200


class Row(NamedTuple):
    """A stored answer. `occurrence` counts the tries at its question in the same sitting."""

    key: int
    student: int
    batch: int | None
    exercise: int
    source_id: str
    time: int | None
    quiz: str
    occurrence: int
    moment: int
    score: float
    response: str
    points: float | None
    most_points: float | None
    concepts: str
    kind: AnswerKind


class History(NamedTuple):
    """What one student has done, oldest first."""

    person: Person
    answers: list[Answer]
    readings: list[Reading]


def sitting(time: int | None, quiz: str) -> object:
    """The time; but a bare date may hold two quizzes, and an undated sheet has only its name."""
    return time if time and time % _DAY else (time, quiz)


def identity(row: Row) -> object:
    """What the rows of one answer share, within one student."""
    if row.source_id:
        return row.exercise, row.source_id, "" if row.time else row.quiz
    return row.exercise, sitting(row.time, row.quiz), row.occurrence


def standing(rows: Iterable[Row]) -> list[Row]:
    """One student's answers in order, each with its latest mark."""
    return sorted({identity(row): row for row in rows}.values(), key=attrgetter("moment"))


_KEYS: Any = bindparam("keys", expanding=True)
_EVERY_ANSWER = (
    select(*(answers.c[name] for name in Row._fields))
    .where(answers.c.student.in_(_KEYS))
    .order_by(answers.c.key)
)
_ANSWERS = _EVERY_ANSWER.where(published(answers))
_READINGS = (
    select(*(readings.c[name] for name in ("student", "section", "seconds", "time", "passage")))
    .where(readings.c.student.in_(_KEYS))
    .order_by(readings.c.time, readings.c.key)
)


def rows_of(
    store: Store, people: Sequence[Person]
) -> Iterator[tuple[Person, list[Row], list[Any]]]:
    """Each student's rows of answers, superseded ones too, and of readings."""
    for start in range(0, len(people), _STUDENTS_AT_ONCE):
        some = people[start : start + _STUDENTS_AT_ONCE]
        found: list[tuple[Person, list[Row], list[Any]]] = [(person, [], []) for person in some]
        by_key = {key: held for held in found for key in held[0].keys}
        with store.database.connection() as connection:
            for row in map(Row._make, connection.execute(_ANSWERS, {"keys": list(by_key)}).all()):
                by_key[row.student][1].append(row)
            for reading in connection.execute(_READINGS, {"keys": list(by_key)}).all():
                by_key[reading.student][2].append(reading)
        yield from found


def former_rows(store: Store, person: Person) -> list[Row]:
    """A student's superseded answers, and those of undone imports."""
    [(_, rows, _)] = rows_of(store, [person])
    counting = {row.key for row in standing(rows)}
    with store.database.connection() as connection:
        every = connection.execute(_EVERY_ANSWER, {"keys": list(person.keys)})
        return [Row._make(row) for row in every if row.key not in counting]


def history(store: Store, person: Person) -> History:
    [found] = rows_of(store, [person])
    return history_from(*found, store.snapshot().ids)


def histories(store: Store, group: str | None = None) -> list[History]:
    ids = store.snapshot().ids
    return [history_from(*found, ids) for found in rows_of(store, everyone(store, group))]


def history_from(
    person: Person, rows: Iterable[Row], read: Iterable[Any], ids: Mapping[int, str]
) -> History:
    """Leaves out what was done with a question or section that `ids` lacks."""
    name = person.id
    answered = [
        Answer(
            name, ids[exercise], score, None if time is None else from_micros(time), quiz,
            source_id, response, points, most, _concepts(concepts) if concepts else (), kind,
        )
        for _, _, _, exercise, source_id, time, quiz, _, _, score, response, points, most,
            concepts, kind in standing(rows)
        if exercise in ids
    ]  # fmt: skip
    return History(
        person,
        answered,
        [
            Reading(name, ids[section], seconds, from_micros(time), passage)
            for _, section, seconds, time, passage in read
            if section in ids
        ],
    )


@lru_cache(maxsize=4096)
def _concepts(stored: str) -> tuple[str, ...]:
    return tuple(json.loads(stored))


def record_answer(store: Store, row: Row) -> Row | None:
    """Store an answer durably. If its `source_id` was recorded before, give that row instead."""
    values = dict(zip(Row._fields[1:], row[1:], strict=True))
    with store.database.writing() as connection:
        statement = store.database.insert_new(answers).returning(answers.c.key)
        if connection.execute(statement, values).all():
            return None
        earlier = _ANSWERS.where(answers.c.batch.is_(None), answers.c.source_id == row.source_id)
        return Row._make(connection.execute(earlier, {"keys": [row.student]}).one())


def record_reading(store: Store, **values: object) -> bool:
    with store.database.writing() as connection:
        statement = store.database.insert_new(readings).returning(readings.c.key)
        return bool(connection.execute(statement, values).all())


def answered_exercises(store: Store, apart_from: int = 0) -> dict[int, int | None]:
    """For each answered question's key, the latest import with answers to it, if any."""
    query = (
        select(answers.c.exercise, func.max(answers.c.batch))
        .join(students, students.c.key == answers.c.student)
        .where(students.c.course == store.course, published(answers))
        .where(func.coalesce(answers.c.batch, -1) != apart_from)
        .group_by(answers.c.exercise)
    )
    with store.database.connection() as connection:
        return dict(connection.execute(query).all())
