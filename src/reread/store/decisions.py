"""What teachers have answered when an import asked, so that nothing is asked twice."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import select

from reread.store.codec import storable
from reread.store.schema import decisions
from reread.store.store import Store, published

COURSE = "course"
"""The subject of a decision that holds for every file."""


class Decision(NamedTuple):
    """The value that an option was given for a subject: `COURSE`, or a hash of what was asked."""

    subject: str
    option: str
    value: str


def about(store: Store, subject: str) -> dict[str, str]:
    """The latest value of each option for a subject. Undoing an import forgets its decisions."""
    query = select(decisions.c.option, decisions.c.value).where(
        decisions.c.course == store.course, decisions.c.subject == subject, published(decisions)
    )
    with store.database.connection() as connection:
        return dict(connection.execute(query.order_by(decisions.c.key)).all())


def keep(store: Store, made: Sequence[Decision], batch: int | None) -> None:
    """Store decisions with an import, or with none if their file changed nothing."""
    rows = [
        {"course": store.course, "batch": batch, **one._asdict(), "value": storable(one.value)}
        for one in made
        if batch or about(store, one.subject).get(one.option) != one.value
    ]
    if rows:
        with store.database.writing() as connection:
            connection.execute(decisions.insert(), rows)
