"""Measure a course's outside reading. The teacher's pins and blocks play no part."""

import logging
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from statistics import fmean

from reread.content import Answer
from reread.course.advice.libraries import require_recommender
from reread.errors import InputError
from reread.evaluation.reading import judge_method, read_labels
from reread.evaluation.reading_paths import Event, replay, simulated_readers
from reread.formats.results.log import read_log
from reread.progress import Progress, silent
from reread.recommend import MOST
from reread.recommend.outside.offering import METHODS
from reread.recommend.outside.values import Decisions
from reread.store import Snapshot, Store, work

Row = dict[str, object]

_log = logging.getLogger(__name__)


def against_labels(store: Store, labels: Path) -> list[Row]:
    right = read_labels(labels)
    recommender = replace(require_recommender(store.snapshot()), decisions=Decisions())
    rows: list[Row] = []
    for method in METHODS:
        named, relevant = judge_method(recommender, right, method)
        rows.append(
            {
                "method": method,
                "named": _mean(named),
                "named_sections": len(named),
                "relevant": _mean(relevant),
                "relevant_sections": sum(len(own.related) >= MOST for own in right.values()),
                "relevant_places": len(relevant),
            }
        )
    return rows


def along_paths(
    store: Store,
    log: Path | None = None,
    *,
    recorded: bool = False,
    seed: int = 0,
    progress: Progress = silent,
) -> list[Row]:
    """For the readers of a `log`, those `recorded` in the course, or else simulated ones."""
    snapshot = store.snapshot()
    recommender = require_recommender(snapshot)
    if log:
        events = _logged(snapshot, log)
    elif recorded:
        histories = work.histories(store)
        events = [reading for history in histories for reading in history.readings]
        events += [answer for history in histories for answer in history.answers]
        events.sort(key=lambda event: event.time or datetime.min)
    else:
        events = simulated_readers(recommender.material, seed)
    if not any(isinstance(event, Answer) for event in events):
        raise InputError("There are no answers to replay. Add questions and results to the course.")
    found = replay(recommender, events, progress)
    base = found["content"]
    return [
        {
            "method": method,
            "readers": "recorded" if log or recorded else "simulated",
            "dcg_sections": _mean(own.sections),
            "gain_sections": _gain(own.sections, base.sections),
            "dcg_questions": _mean(own.questions),
            "gain_questions": _gain(own.questions, base.questions),
            "coverage": _mean(own.coverage),
            "jumps": len(own.coverage),
        }
        for method, own in found.items()
    ]


def _logged(snapshot: Snapshot, path: Path) -> list[Event]:
    found = read_log(path)
    for skipped in found.skipped:
        _log.warning("Skipped in %s, %s: %s.", path, skipped.what, skipped.why.rstrip("."))
    try:
        events = [_named(snapshot, event) for event in found.events]
    except InputError as error:
        raise InputError(f"{path} doesn't fit the course. {error}") from None
    if all(isinstance(event, Answer) for event in events):
        _log.warning(
            "%s has no reads, so only missed questions are measured. A read is a row with `read` "
            "under `event`, and a section's number under `item`.",
            path,
        )
    return events


def _named(snapshot: Snapshot, event: Event) -> Event:
    if isinstance(event, Answer):
        return event._replace(exercise=snapshot.exercise_id(event.exercise))
    return event._replace(section=snapshot.section_id(event.section))


def _mean(values: list[float] | list[bool]) -> float | None:
    return round(fmean(values), 3) if values else None


def _gain(values: list[float], baseline: list[float]) -> float | None:
    return round(sum(values) / sum(baseline) - 1, 3) if sum(baseline) else None
