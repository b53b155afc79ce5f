"""What was shown to whom, when and why, and whether it helped."""

import json
from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Select, select

from reread.errors import InputError
from reread.messages import Message
from reread.store.codec import from_micros, now, storable, to_json, to_micros
from reread.store.people import Person
from reread.store.schema import advice
from reread.store.store import Store


class Shown(NamedTuple):
    """One list of advice. `subject` is the missed question or the section, and `items` is JSON."""

    person: Person | None
    occasion: str
    subject: str
    items: Any


class Logged(NamedTuple):
    key: int
    time: datetime
    occasion: str
    subject: str
    items: Any
    helpful: bool | None


def log(store: Store, lists: Sequence[Shown]) -> list[int]:
    """Log the advice shown, and return each entry's key, by which feedback names it."""
    rows = [
        {
            "course": store.course,
            "student": entry.person.acting_key if entry.person else None,
            "time": now(),
            "occasion": entry.occasion,
            "subject": storable(entry.subject),
            "items": to_json(entry.items),
        }
        for entry in lists
    ]
    if not rows:
        return []
    return store.database.commit(
        lambda direct: [direct.add(advice, row) or 0 for row in rows], durable=False
    )


def shown(store: Store, person: Person) -> list[Logged]:
    """All the advice that a student was given, oldest first."""
    query = select(*(advice.c[name] for name in Logged._fields))
    query = query.where(advice.c.student.in_(person.keys)).order_by(advice.c.key)
    with store.database.connection() as connection:
        return [
            Logged(key, from_micros(time), occasion, subject, json.loads(items), helpful)
            for key, time, occasion, subject, items, helpful in connection.execute(query)
        ]


def subjects(store: Store, person: Person, occasion: str, since: datetime) -> set[str]:
    """Return the subjects of what a student was shown on one kind of occasion since a time."""
    query = _recent(person, occasion, since).with_only_columns(advice.c.subject)
    with store.database.connection() as connection:
        return set(connection.scalars(query))


def items(store: Store, person: Person, occasion: str, since: datetime) -> list[Any]:
    """Return all the items that a student was shown on one kind of occasion since a time."""
    query = _recent(person, occasion, since).with_only_columns(advice.c["items"])
    with store.database.connection() as connection:
        return [item for listed in connection.scalars(query) for item in json.loads(listed)]


def _recent(person: Person, occasion: str, since: datetime) -> Select[Any]:
    return select(advice).where(
        advice.c.student.in_(person.keys),
        advice.c.occasion == occasion,
        advice.c.time > to_micros(since),
    )


def feedback(store: Store, person: Person, key: int, helpful: bool) -> None:
    theirs = advice.update().where(advice.c.key == key, advice.c.student.in_(person.keys))
    with store.database.writing() as connection:
        if not connection.execute(theirs.values(helpful=helpful)).rowcount:
            raise InputError(
                Message(
                    "{student} was given no advice with the key {key}.", student=person.id, key=key
                )
            )
