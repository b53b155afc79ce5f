"""What a course holds about its students, as the rows of an export."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from reread.course.arguments import student_id
from reread.course.exports import trial_tables
from reread.errors import InputError
from reread.store import Store, exported, lms, people, personal, schema, work
from reread.store.codec import from_micros
from reread.store.people import Person

Rows = Iterator[Sequence[object]]


def rows(store: Store, what: str, student: str | None, group: str | None) -> Rows:
    """Students whom an undo has hidden are in the `former` tables, and in their own export."""
    make = TABLES[what][1]
    if student is not None:
        shown, hidden = _one(store, student_id(student))
        if what == "trials":  # each of a merged student's ids may have been drawn
            shown = [record for person in shown for record in person.records]
        return make(store, shown if what == "students" else shown + hidden)
    persons = people.everyone(store, group)
    if what.startswith("former-"):
        keys = {person.key for person in persons}
        persons += [
            one for one in map(_bare, people.undone(store)) if group is None or one.key in keys
        ]
    return (
        _all_advice(store, persons) if (what, group) == ("advice", None) else make(store, persons)
    )


def _one(store: Store, name: str) -> tuple[list[Person], list[Person]]:
    """A hidden student is found only where no other goes by the name, which may be shared."""
    hidden = people.undone(store)
    try:
        person = people.require(store, name)
    except InputError:
        own = [one for one in hidden if one.id == name]
        own = own or [one for one in hidden if name in one.identifiers]
        if len(own) != 1 or any(name in one.identifiers for one in people.everyone(store)):
            raise
        return [], [_bare(own[0])]
    return [person], [_bare(one) for one in hidden if one.key == person.key]


def _bare(person: Person) -> Person:
    """A hidden student without their details, all of which are former ones."""
    return Person(person.key, person.id, keys=person.keys, members=person.members)


def _time(micros: int | None) -> str:
    return from_micros(micros).isoformat() if micros else ""


def _ids(store: Store) -> dict[int, str]:
    """Map each part's key to its id, including removed questions and sections."""
    return {key: part.id for key, part in store.snapshot().parts.items()}


def _histories(store: Store, persons: Sequence[Person]) -> Iterator[work.History]:
    ids = _ids(store)
    return (work.history_from(*found, ids) for found in work.rows_of(store, persons))


def _students(store: Store, persons: Sequence[Person]) -> Rows:
    return ((p.id, p.name, p.groups, p.email, p.aliases) for p in persons)


def _former_details(store: Store, persons: Sequence[Person]) -> Rows:
    for p in persons:
        current = {"", p.id, p.name, p.email, *p.groups, *p.aliases}
        facts = personal.rows(store, schema.student_facts, p)
        said = ((p.id, fact.kind.removeprefix("left-"), fact.value) for fact in facts)
        yield from (row for row in dict.fromkeys(said) if row[2] not in current)


def _standing(store: Store, persons: Sequence[Person]) -> Iterator[tuple[Person, work.Row]]:
    for person, stored, _ in work.rows_of(store, persons):
        yield from ((person, row) for row in work.standing(stored))


def _results(store: Store, persons: Sequence[Person]) -> Rows:
    ids = _ids(store)
    for person, row in _standing(store, persons):
        if row.kind != work.BLANK and row.exercise in ids:
            yield (
                person.id,
                ids[row.exercise],
                row.score,
                _time(row.time),
                row.quiz,
                row.source_id,
                row.response,
                row.points,
                row.most_points,
                work.concepts_of(row),
                row.kind,
            )


def _blanks(store: Store, persons: Sequence[Person]) -> Rows:
    """The questions that were left empty and count as misses, for which no source gave a mark."""
    ids = _ids(store)
    for person, row in _standing(store, persons):
        if row.kind == work.BLANK and row.exercise in ids:
            yield person.id, ids[row.exercise], _time(row.time), row.quiz


def _former_results(store: Store, persons: Sequence[Person]) -> Rows:
    ids = _ids(store)
    for p in persons:
        for r in work.former_rows(store, p):
            yield p.id, ids.get(r.exercise, ""), r.score, _time(r.time), r.quiz, r.response


def _readings(store: Store, persons: Sequence[Person]) -> Rows:
    for history in _histories(store, persons):
        for r in history.readings:
            yield r.student, r.section, r.passage, r.seconds, r.time and r.time.isoformat()


def _former_readings(store: Store, persons: Sequence[Person]) -> Rows:
    ids = _ids(store)
    for p in persons:
        for r in personal.former_readings(store, p):
            yield p.id, ids.get(r.section, ""), r.passage, r.seconds, _time(r.time)


def _advice(store: Store, persons: Sequence[Person]) -> Rows:
    return (_logged(p.id, row) for p in persons for row in personal.rows(store, schema.advice, p))


def _all_advice(store: Store, persons: Sequence[Person]) -> Rows:
    yield from _advice(store, persons)
    yield from (_logged("", row) for row in personal.advice_for_anyone(store))


def _logged(student: str, row: Any) -> Sequence[object]:
    return student, _time(row.time), row.occasion, row.subject, row.items, row.helpful


def _sign_ins(store: Store, persons: Sequence[Person]) -> Rows:
    """That they have a code or a session, and never its hash."""
    for p in persons:
        for secret in personal.rows(store, schema.secrets, p):
            yield p.id, secret.kind, _time(secret.made), _time(secret.expires)


TABLES: dict[str, tuple[str, Callable[[Store, Sequence[Person]], Rows]]] = {
    "students": ("id name class email aliases", _students),
    "former-details": ("student kind value", _former_details),
    "results": (
        "student exercise score time quiz answer_id response points max_points concepts kind",
        _results,
    ),
    "blanks": ("student exercise time quiz", _blanks),
    "former-results": ("student exercise score time quiz response", _former_results),
    "readings": ("student section passage_id seconds time", _readings),
    "former-readings": ("student section passage_id seconds time", _former_readings),
    "advice": ("student time occasion subject items helpful", _advice),
    "trials": (
        "student trial arm earlier level time left_out score useful read comment",
        trial_tables.member_rows,
    ),
    "rounds": ("student trial test time items", trial_tables.round_rows),
    "lms": ("student lms user_id link score sent", lms.user_rows),
    "statement-ids": ("student id voided", exported.rows),
    "sign-ins": ("student kind made expires", _sign_ins),
}
"""Each table's columns and rows."""
