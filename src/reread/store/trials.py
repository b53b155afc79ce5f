"""Trials, who is in which arm, and what was sent to them."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, func, select

from reread.store.codec import from_json, now, to_json
from reread.store.imports import batches
from reread.store.people import Person
from reread.store.schema import answers, students, trial_members, trial_rounds, trials
from reread.store.store import Store, published


@dataclass(frozen=True)
class Design:
    """`cuts` part the levels. With `from_sheet`, earlier results aren't the course's answers."""

    arms: tuple[str, ...]
    seed: int
    cuts: tuple[float, ...] = ()
    group: str = ""
    from_sheet: bool = False


class Trial(NamedTuple):
    key: int
    name: str
    design: Design
    started: int
    ended: int | None


class Member(NamedTuple):
    """`student` is the key under which they were drawn, and `survey` is JSON."""

    student: int
    arm: str
    earlier: float | None
    level: str
    time: int
    left_out: bool = False
    score: float | None = None
    survey: str | None = None


class Round(NamedTuple):
    test: str
    time: int
    students: int


_TRIALS = (
    select(*(trials.c[name] for name in Trial._fields))
    .where(trials.c.course == bindparam("course"))
    .order_by(trials.c.key)
)
_MEMBERS = select(*(trial_members.c[name] for name in Member._fields)).where(
    trial_members.c.trial == bindparam("trial"),
    trial_members.c.student.in_(bindparam("keys", expanding=True)),
)


def listed(store: Store) -> list[Trial]:
    rows = store.database.rows(_TRIALS, course=store.course)
    return [Trial(*row)._replace(design=from_json(Design, row.design)) for row in rows]


def running(store: Store) -> Trial | None:
    return next((trial for trial in listed(store) if trial.ended is None), None)


def create(store: Store, name: str, design: Design, drawn: Iterable[Member]) -> None:
    row = {"course": store.course, "name": name, "design": to_json(design), "started": now()}
    with store.database.writing() as connection:
        key = connection.execute(trials.insert().returning(trials.c.key), row).scalar_one()
        _add(store, connection, key, drawn)


def end(store: Store, trial: Trial) -> None:
    with store.database.writing() as connection:
        connection.execute(trials.update().where(trials.c.key == trial.key).values(ended=now()))


def add_members(store: Store, trial: Trial, drawn: Iterable[Member]) -> None:
    """If another process drew one of them first, its draw stands."""
    with store.database.writing() as connection:
        _add(store, connection, trial.key, drawn)


def _add(store: Store, connection: Connection, trial: int, drawn: Iterable[Member]) -> None:
    rows = [{"trial": trial, **member._asdict()} for member in drawn]
    connection.execute(store.database.insert_new(trial_members), rows)


def members(store: Store, trial: Trial, persons: Iterable[Person]) -> dict[Person, Member]:
    """Those who have been drawn. Of merged students' draws the first stands, and a split
    gives the other back."""
    return {person: _as_one(person, own) for person, own in _draws(store, trial, persons).items()}


def _draws(store: Store, trial: Trial, persons: Iterable[Person]) -> dict[Person, list[Member]]:
    persons = list(persons)
    rows: dict[int, Member] = {}
    with store.database.connection() as connection:
        for keys in batches(key for person in persons for key in person.keys):
            found = connection.execute(_MEMBERS, {"trial": trial.key, "keys": keys})
            rows |= {row.student: Member(*row) for row in found}
    own = {person: [rows[key] for key in person.keys if key in rows] for person in persons}
    return {person: draws for person, draws in own.items() if draws}


def _as_one(person: Person, draws: list[Member]) -> Member:
    first = min(draws, key=lambda draw: (draw.time, draw.student != person.key))
    score, survey = _holder(person, draws, "score"), _holder(person, draws, "survey")
    return first._replace(
        left_out=any(draw.left_out for draw in draws), score=score.score, survey=survey.survey
    )


def _holder(person: Person, draws: Sequence[Member], column: str) -> Member:
    """Of a merged student's draws, the one whose `score` or `survey` stands for them all."""
    return min(draws, key=lambda d: (getattr(d, column) is None, d.student != person.key, d.time))


def places_taken(store: Store, trial: Trial) -> list[tuple[str, str]]:
    query = select(trial_members.c.arm, trial_members.c.level)
    with store.database.connection() as connection:
        found = connection.execute(query.where(trial_members.c.trial == trial.key))
        return [(arm, level) for arm, level in found]


def enter(store: Store, trial: Trial, column: str, values: Mapping[Person, object]) -> None:
    """Set members' `left_out`, `score` or `survey`.

    A merged student's value is kept under the id that it came with, so a split gives it back.
    """
    statement = trial_members.update().where(
        trial_members.c.trial == trial.key, trial_members.c.student == bindparam("who")
    )
    rows, undrawn = [], []
    for person, draws in _draws(store, trial, values).items():
        keys = [draw.student for draw in draws]
        if column != "left_out" and values[person] is not None:
            own = person.acting_key if person.found_as else _holder(person, draws, column).student
            if own not in keys:  # merged before the draw, so they have been in the same arm
                undrawn.append(Member(own, *_as_one(person, draws)[1:5]))
            keys = [own]
        rows += [{"who": key, column: values[person]} for key in keys]
    if rows:
        with store.database.writing() as connection:
            if undrawn:
                _add(store, connection, trial.key, undrawn)
            connection.execute(statement, rows)


def freeze(store: Store, trial: Trial, test: str, lists: Mapping[Person, Any]) -> None:
    """Store each student's list, which is JSON, as the round before a test."""
    this = {"trial": trial.key, "test": test, "time": now()}
    rows = [this | {"student": p.key, "items": to_json(items)} for p, items in lists.items()]
    with store.database.writing() as connection:
        connection.execute(trial_rounds.insert(), rows)


def rounds(store: Store, trial: Trial) -> list[Round]:
    test, time = trial_rounds.c.test, trial_rounds.c.time
    query = select(test, time, func.count()).where(trial_rounds.c.trial == trial.key)
    with store.database.connection() as connection:
        return [
            Round(*row) for row in connection.execute(query.group_by(test, time).order_by(time))
        ]


def sent(store: Store, trial: Trial, test: str, persons: Sequence[Person]) -> dict[Person, Any]:
    """The lists of those who were in a round."""
    query = select(trial_rounds.c.student, trial_rounds.c["items"]).where(
        trial_rounds.c.trial == trial.key, trial_rounds.c.test == test
    )
    lists: dict[int, str] = {}
    with store.database.connection() as connection:
        for keys in batches(key for person in persons for key in person.keys):
            lists.update(connection.execute(query.where(trial_rounds.c.student.in_(keys))).all())
    held = {p: [lists[key] for key in p.keys if key in lists] for p in persons}
    return {
        p: [item for own in texts for item in json.loads(own)] for p, texts in held.items() if texts
    }


def answered_after(store: Store, key: int) -> dict[int, int]:
    """For each question with answers stored after the one with this key, the last one's key."""
    query = (
        select(answers.c.exercise, func.max(answers.c.key))
        .join(students, students.c.key == answers.c.student)
        .where(answers.c.key > key, students.c.course == store.course, published(answers))
        .group_by(answers.c.exercise)
    )
    with store.database.connection() as connection:
        return dict(connection.execute(query).all())
