"""Trials, and what they hold about students, as rows."""

from collections.abc import Iterator, Sequence

from reread.course.trials.outcomes import reply_of
from reread.store import Store, trials
from reread.store.codec import from_micros, to_json
from reread.store.people import Person

TRIAL_COLUMNS = ("name", "arms", "class", "seed", "started", "ended", "rounds")


def trial_rows(store: Store) -> list[dict[str, object]]:
    rows = []
    for trial in trials.listed(store):
        design, tests = trial.design, [each.test for each in trials.rounds(store, trial)]
        days = [from_micros(time).date().isoformat() if time else "" for time in trial[3:]]
        values = trial.name, design.arms, design.group, design.seed, *days, tests
        rows.append(dict(zip(TRIAL_COLUMNS, values, strict=True)))
    return rows


def member_rows(store: Store, persons: Sequence[Person]) -> Iterator[Sequence[object]]:
    for trial in trials.listed(store):
        for person, m in trials.members(store, trial, persons).items():
            drawn = m.arm, m.earlier, m.level, from_micros(m.time).isoformat()
            yield person.id, trial.name, *drawn, m.left_out, m.score, *reply_of(m)


def round_rows(store: Store, persons: Sequence[Person]) -> Iterator[Sequence[object]]:
    for trial in trials.listed(store):
        for test, time, _ in trials.rounds(store, trial):
            for person, items in trials.sent(store, trial, test, persons).items():
                yield person.id, trial.name, test, from_micros(time).isoformat(), to_json(items)
