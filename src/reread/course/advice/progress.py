"""How far a student has come in each section."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from reread.content import Answer, Reading
from reread.course.advice.practice import placed
from reread.recommend.excerpts import seconds
from reread.store import Snapshot
from reread.students import counts

_FAST_READING = 0.5  # of the expected time: enough to have read it all


class Done(NamedTuple):
    """By section, the share that is read, and of the points on the questions last tried."""

    read: dict[str, float]
    right: dict[str, float]


def done(snapshot: Snapshot, answers: Sequence[Answer], readings: Sequence[Reading]) -> Done:
    needed, homes = snapshot.derived(seconds_needed), snapshot.derived(placed)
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


def seconds_needed(snapshot: Snapshot) -> dict[str, float]:
    """Return the time after which each section counts as read."""
    return {
        name: max(1, _FAST_READING * seconds(s.passages)) for name, s in snapshot.sections.items()
    }
