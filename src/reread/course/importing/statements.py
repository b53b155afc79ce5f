"""What xAPI needs beyond other results: addresses for ids, readings, and voiding."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from reread.content import Exercise, Reading, Results
from reread.course.content.editions import resembles
from reread.course.outcome import Count, Outcome
from reread.course.roster.identity import Match
from reread.errors import InputError
from reread.formats.results.xapi import Statements, ending
from reread.store import Snapshot, Store, statements
from reread.store.codec import now, storable, to_micros


def sift(store: Store, snapshot: Snapshot, given: Results, outcome: Outcome) -> Results:
    """In the course's own ids, without what was voided before or reads no section."""
    if not isinstance(given, Statements):
        return given
    gone = statements.voided_among(
        store, [*(storable(a.id) for a in given.answers), *given.readings]
    )
    endings = Counter(ending(exercise.id) for exercise in given.exercises)
    names = {e.id: _question(snapshot, e, endings[ending(e.id)] == 1) for e in given.exercises}
    answers = [a._replace(exercise=names[a.exercise]) for a in given.answers if a.id not in gone]
    sections = {
        name: _section(snapshot, name) for name in {r.section for r in given.readings.values()}
    }
    readings = {
        own: reading._replace(section=sections[reading.section])
        for own, reading in given.readings.items()
        if sections[reading.section] and own not in gone
    }
    outcome.counts[Count.VOIDED_BEFORE] = len(gone)
    outcome.counts[Count.OTHER_READINGS] = len(given.readings.keys() - readings.keys() - gone)
    active = {answer.student for answer in answers} | {r.student for r in readings.values()}
    return replace(
        given,
        answers=answers,
        students=tuple(student for student in given.students if student.id in active),
        exercises=tuple(replace(e, id=names[e.id]) for e in given.exercises),
        readings=readings,
    )


def _question(snapshot: Snapshot, asked: Exercise, ends_alone: bool) -> str:
    """Its address, else the end of that or its name, if the course's question is the same."""
    for name in (asked.id, ending(asked.id) if ends_alone or asked.text else "", asked.title):
        own = snapshot.live("exercise").get(name)
        for part in [own] if own else snapshot.exercise_aliases.get(name, ()) if name else ():
            if not asked.text or resembles(snapshot.exercises[part.id], asked):
                return name
    return asked.id


def _section(snapshot: Snapshot, name: str) -> str:
    with suppress(InputError):
        return snapshot.section_id(name)
    return ""


@dataclass
class Extras:
    """The readings that are new, each with its student's id in the course, and the voidings."""

    readings: list[tuple[str, dict[str, object]]] = field(default_factory=list)
    voided: frozenset[str] = frozenset()
    changes: bool = False
    repeats: Sequence[int] = ()
    """The keys of the readings that were stored before."""

    @classmethod
    def of(
        cls,
        store: Store,
        snapshot: Snapshot,
        sifted: Results,
        matches: Mapping[str, Match],
        outcome: Outcome,
        planned: Collection[tuple[str, str]] = (),
    ) -> "Extras":
        """`planned` has the student's id and the source's id of readings about to be stored."""
        if not isinstance(sifted, Statements):
            return cls()
        readings, repeats = _new_and_known(store, snapshot, sifted.readings, matches)
        readings = [
            (name, row) for name, row in readings if (name, row["source_id"]) not in planned
        ]
        voidings = len(sifted.voided - statements.voided_among(store, sifted.voided))
        outcome.counts[Count.NEW_READINGS] = len(readings)
        outcome.counts[Count.KNOWN_READINGS] = len(repeats)
        outcome.counts[Count.VOIDED] = voidings
        return cls(readings, sifted.voided, bool(readings or voidings), repeats)

    def write(self, store: Store, keys: Mapping[str, int], batch: int | None) -> None:
        """`keys` has each student's key by their id."""
        if self.changes:
            statements.void(store, self.voided, batch)
            rows = (row | {"student": keys[name], "batch": batch} for name, row in self.readings)
            statements.add_readings(store, rows)


def _new_and_known(
    store: Store, snapshot: Snapshot, readings: Mapping[str, Reading], matches: Mapping[str, Match]
) -> tuple[list[tuple[str, dict[str, object]]], list[int]]:
    keys = {name: match.person.keys if match.person else () for name, match in matches.items()}
    readers = {key for reading in readings.values() for key in keys[reading.student]}
    known = statements.known_readings(store, list(readers))
    sections, new, repeats = snapshot.live("section"), [], []
    for own, (student, name, seconds, time, passage) in readings.items():
        section, moment = sections[name].key, to_micros(time) if time else now()
        marks = (mark for k in keys[student] for mark in ((k, own), (k, section, moment)))
        if stored := next(filter(None, map(known.get, marks)), None):
            repeats.append(stored)
        else:
            row = {"source_id": own, "section": section, "time": moment, "seconds": seconds}
            new.append((matches[student].id, row | {"passage": storable(passage)}))
    return new, repeats
