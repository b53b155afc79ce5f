"""Record one answer or reading as it happens."""

import math
from datetime import datetime
from numbers import Real
from typing import get_args
from uuid import uuid4

from reread.content import AnswerKind
from reread.errors import InputError
from reread.store import Store, people, work
from reread.store.codec import now, storable, to_micros

_LONGEST_NAME = 500
_LONGEST_RESPONSE = 100_000


def record_answer(
    store: Store,
    *,
    student: str,
    exercise: str,
    score: float,
    time: datetime | None = None,
    response: str = "",
    kind: AnswerKind = "marked",
    quiz: str = "",
    key: str | None = None,
) -> bool:
    """Store an answer durably, and add the student if they are new.

    A call that repeats a student's `key` stores nothing and returns False, so it is safe to retry.
    """
    if not isinstance(score, Real) or not 0 <= score <= 1:
        raise InputError(f"A score is a number from 0 to 1, not {score!r}.")
    if kind not in get_args(AnswerKind):
        raise InputError(f"An answer's kind is one of {get_args(AnswerKind)}, not {kind!r}.")
    if not isinstance(response, str) or len(response) > _LONGEST_RESPONSE:
        raise InputError(f"A response is a text of at most {_LONGEST_RESPONSE:,} characters.")
    snapshot = store.snapshot()
    part = snapshot.live("exercise")[snapshot.exercise_id(str(exercise))]
    moment, source_id = _moment(time), _source_id(key)
    row = work.Row(
        0, _student_key(store, student), None, part.key, source_id, moment, storable(quiz), 0,
        moment, float(score), storable(response), None, None, "", kind,
    )  # fmt: skip
    earlier = work.record_answer(store, row)
    if earlier and (earlier.exercise, earlier.score) != (row.exercise, row.score):
        raise InputError(f"The key {key!r} was used for another answer. Give each its own.")
    return earlier is None


def record_reading(
    store: Store,
    *,
    student: str,
    section: str,
    seconds: float,
    time: datetime | None = None,
    passage: str = "",
    key: str | None = None,
) -> bool:
    """Store time spent on a section, or on one passage of it. `key` is as for an answer."""
    if not isinstance(seconds, Real) or not 0 <= seconds < math.inf:
        raise InputError(f"Give the seconds of reading as a number from 0 up, not {seconds!r}.")
    snapshot = store.snapshot()
    section = snapshot.section_id(str(section))
    if passage and all(p.id != passage for p in snapshot.sections[section].passages):
        raise InputError(f"Section {section} has no passage {passage!r}. Leave it out, or fix it.")
    return work.record_reading(
        store,
        time=_moment(time),
        source_id=_source_id(key),
        student=_student_key(store, student),
        section=snapshot.live("section")[section].key,
        passage=passage,
        seconds=float(seconds),
    )


def _student_key(store: Store, student: str) -> int:
    name = _name(student, "A student's id")
    return people.enrol(store, name).key_for(name)


def _source_id(key: str | None) -> str:
    return uuid4().hex if key is None else _name(key, "A key")


def _name(given: object, what: str) -> str:
    name = storable(str(given)).strip() if isinstance(given, str | int) else ""
    if not 0 < len(name) <= _LONGEST_NAME:
        raise InputError(f"{what} is a text of 1 to {_LONGEST_NAME} characters.")
    return name


def _moment(time: datetime | None) -> int:
    if time is not None and not isinstance(time, datetime):
        raise InputError(f"Give the time as a datetime, not {time!r}.")
    return now() if time is None else to_micros(time)
