"""How far a student has come in each section, and how far their class has."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from time import monotonic
from typing import NamedTuple

from reread.content import Answer, Reading
from reread.course.advice.practice import placed
from reread.recommend.excerpts import seconds
from reread.store import Snapshot, Store, people, work
from reread.store.people import Person
from reread.students import counts

LEAST_STUDENTS = 6
"""A class's figure that rests on fewer could give one of them away."""

_FAST_READING = 0.5  # of the expected time: enough to have read it all
_CACHE_SECONDS = 300  # so that nobody can watch a neighbour's answer move the figure


class Done(NamedTuple):
    """By section, the share that is read, and of the points on the questions last tried."""

    read: dict[str, float]
    right: dict[str, float]


def done(snapshot: Snapshot, answers: Sequence[Answer], readings: Sequence[Reading]) -> Done:
    needed, homes = snapshot.derived(_needed), snapshot.derived(placed)
    read: dict[str, float] = defaultdict(float)
    for reading in readings:
        read[reading.section] += reading.seconds / needed[reading.section]
    scores = defaultdict(list)
    for name, score in {a.exercise: a.score for a in filter(counts, answers)}.items():
        if name in homes:
            scores[homes[name]].append(score)
    return Done(
        {section: min(share, 1) for section, share in read.items()},
        {section: fmean(own) for section, own in scores.items()},
    )


def done_by_class(store: Store, snapshot: Snapshot, person: Person) -> Done | None:
    """Averages in steps of a tenth. None unless the teacher has turned the comparison on."""
    if not snapshot.settings.compare:
        return None
    cache, group = snapshot.derived(_class_cache), person.groups[:1]
    if group not in cache or cache[group][0] < monotonic():
        members = [other for other in people.everyone(store) if other.groups[:1] == group]
        histories = (
            work.history_from(*rows, snapshot.ids) for rows in work.rows_of(store, members)
        )
        each = [done(snapshot, answers, readings) for _, answers, readings in histories]
        found = Done(
            _averages([d.read for d in each], len(each)), _averages([d.right for d in each])
        )
        cache[group] = monotonic() + _CACHE_SECONDS, found
    return cache[group][1]


def _averages(each: Sequence[dict[str, float]], among: int = 0) -> dict[str, float]:
    shares = defaultdict(list)
    for own in each:
        for section, share in own.items():
            shares[section].append(share)
    return {
        section: round(sum(found) / (among or len(found)), 1)
        for section, found in shares.items()
        if len(found) >= LEAST_STUDENTS
    }


def _needed(snapshot: Snapshot) -> dict[str, float]:
    return {
        name: max(1, _FAST_READING * seconds(s.passages)) for name, s in snapshot.sections.items()
    }


def _class_cache(snapshot: Snapshot) -> dict[tuple[str, ...], tuple[float, Done]]:
    return {}
