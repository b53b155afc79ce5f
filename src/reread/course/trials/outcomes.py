"""A trial's exam scores and survey, and what they show."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from math import isfinite
from statistics import fmean, quantiles
from typing import NamedTuple

from reread import experiments
from reread.course.outcome import Count, Outcome
from reread.course.trials.enrolment import (
    File,
    find,
    matched,
    members,
    reach_of,
    require,
    scores_in,
)
from reread.errors import InputError
from reread.experiments import CONTROL, DetectableEffect, Effect, Observation
from reread.formats.io.ids import Ids
from reread.formats.lists.survey import RATINGS, Reply, read_survey
from reread.messages import Message
from reread.store import Store, Target, advice_log, course_keys, open_database, people, trials, work
from reread.store.codec import now, storable, to_json, to_micros
from reread.store.people import Person, folded
from reread.store.trials import Member, Trial

LONGEST_COMMENT = 2000
_MOST_POINTS = 1e9
_FEWEST_FOR_QUARTILES = 5


class ArmRow(NamedTuple):
    """What became of an arm. All but `drawn` and `left_out` are of those who weren't left out.

    `advised` were given a reading, and `read` opened a section after it was advised. `minutes`
    is the mean time spent reading anything during the trial.
    """

    arm: str
    drawn: int
    left_out: int
    no_score: int
    mean_score: float | None
    advised: int
    read: int
    minutes: float | None
    replies: int
    mean_useful: float | None
    mean_read: float | None


class Findings(NamedTuple):
    """`reach` is that of the students who have a score."""

    effects: list[Effect]
    arms: list[ArmRow]
    reach: DetectableEffect
    outcome: Outcome

    @property
    def no_score(self) -> list[float]:
        """Each arm's share of drop-outs."""
        return [row.no_score / max(row.drawn - row.left_out, 1) for row in self.arms]


class _Standing(NamedTuple):
    store: Store
    trial: Trial
    drawn: dict[Person, Member]


def add_scores(
    store: Store, name: str, scores: File | Mapping[Person, float | None], *, preview: bool = False
) -> Outcome:
    """Store exam scores from a sheet, or by student. Others keep theirs, and None clears one."""
    trial, outcome = require(store, name), Outcome(name, changes=True)
    if not isinstance(scores, Mapping):
        scores = scores_in(scores, list(members(store, trial)), outcome)
    for person, score in scores.items():
        if score is not None and not (isfinite(score) and abs(score) < _MOST_POINTS):
            raise InputError(
                Message(
                    "{score} is no score for {student!r}. Give the exam's points.",
                    score=score,
                    student=person.id,
                )
            )
    outcome.notes += doubts_about(store, trial, scores)
    if not preview:
        trials.enter(store, trial, "score", scores)
    outcome.counts[Count.SCORES] = sum(score is not None for score in scores.values())
    return outcome


def doubts_about(store: Store, trial: Trial, scores: Mapping[Person, float | None]) -> list[str]:
    """Point out scores that look like slips: those below 0, and those far above the rest.

    Far is over twice the upper quartile and beyond Tukey's outer fence, or among few, over 100.
    """
    stored = trials.members(store, trial, people.everyone(store))
    by_key = {person.key: member.score for person, member in stored.items()}
    by_key |= {person.key: score for person, score in scores.items()}
    known, most = [score for score in by_key.values() if score is not None], 100.0
    if len(known) >= _FEWEST_FOR_QUARTILES:
        low, _, high = quantiles(known, method="inclusive")
        most = max(2 * high, high + 3 * (high - low))
    return [
        Message(
            "{student} has the score {score}, which is far from the others. Check it.",
            student=person.label,
            score=f"{score:g}",
        )
        for person, score in scores.items()
        if score is not None and not 0 <= score <= most
    ]


def add_survey(
    store: Store, name: str, replies: File | Mapping[Person, Reply], *, preview: bool = False
) -> Outcome:
    """Store replies from a sheet, or by student. A new reply replaces the student's last."""
    trial, outcome = require(store, name), Outcome(name, changes=True)
    if not isinstance(replies, Mapping):
        replies = matched(read_survey(replies), [*members(store, trial)], replies, outcome)
    for person, reply in replies.items():
        if not {reply.useful, reply.read} <= {None, *RATINGS}:
            raise InputError(Message("A rating is a whole number from 1 to 5."))
        if len(reply.comment) > LONGEST_COMMENT:
            raise InputError(
                Message(
                    "Shorten {student}'s comment to {most:,} characters.",
                    student=person.id,
                    most=LONGEST_COMMENT,
                )
            )
    texts = {p: to_json(r._replace(comment=storable(r.comment))) for p, r in replies.items()}
    if not preview:
        trials.enter(store, trial, "survey", texts)
    outcome.counts[Count.SURVEY_ANSWERS] = len(replies)
    return outcome


def open_survey(store: Store, person: Person) -> Trial | None:
    """The last trial that ended, if it gave this student advice to have a view on."""
    if trial := last_ended(store):
        member = trials.members(store, trial, [person]).get(person)
        if member and member.arm != CONTROL and not member.left_out:
            return trial
    return None


def last_ended(store: Store) -> Trial | None:
    """Find the trial whose survey is open."""
    return next((trial for trial in reversed(trials.listed(store)) if trial.ended), None)


def awaits_reply(store: Store, person: Person) -> bool:
    """Tell whether a student has a survey open that they haven't answered."""
    trial = open_survey(store, person)
    return trial is not None and not trials.members(store, trial, [person])[person].survey


def reply_of(member: Member) -> Reply:
    return Reply(*json.loads(member.survey or "[]"))


def analyse(store: Store, name: str, scores: File | None = None) -> Findings:
    """With the scores in a sheet, which isn't stored, or else with the stored ones."""
    standing, outcome = _standing(store, name), Outcome(name)
    if scores is not None:
        points = scores_in(scores, list(standing.drawn), outcome)
        outcome.notes += doubts_about(store, standing.trial, points)
        standing.drawn.update(
            {p: m._replace(score=points.get(p)) for p, m in standing.drawn.items()}
        )
    return _findings([standing], outcome)


def pool_targets(targets: Sequence[Target], name: str) -> Findings:
    """As `pool`, with each course in these files or databases that has the trial."""
    stores: list[Store] = []
    with ExitStack() as stack:
        for target in targets:
            database = stack.enter_context(closing(open_database(target)))
            held = [Store(database, key) for key in course_keys(database).values()]
            if not (own := [store for store in held if find(store, name)]):
                raise InputError(f"{database.name} has no trial {name!r}. Leave it out.")
            stores += own
        return pool(stores, name)


def pool(stores: Sequence[Store], name: str) -> Findings:
    """The trials of this name in several courses as one, with their stored scores."""
    standings = [_standing(store, name) for store in stores]
    if len({(s.database.path or s.database.name, s.course) for s in stores}) < len(stores):
        raise InputError(Message("A course is named twice. Name each once."))
    if len({standing.trial.design.arms for standing in standings}) > 1:
        raise InputError(
            Message(
                "The trials named {name!r} have different arms. Pool those that agree.", name=name
            )
        )
    outcome = Outcome(name)
    for store, _, drawn in standings:
        if all(member.score is None for member in drawn.values()):
            course = store.snapshot().name
            outcome.notes.append(
                Message("{course} has no scores.", course=course).with_hint(
                    "See `reread experiment scores`."
                )
            )
    return _findings(standings, outcome)


def _standing(store: Store, name: str) -> _Standing:
    """Nobody is drawn now: their "earlier" results could hold the exam itself."""
    trial = require(store, name)
    return _Standing(store, trial, trials.members(store, trial, people.everyone(store)))


def _findings(standings: Sequence[_Standing], outcome: Outcome) -> Findings:
    arms, names, known = standings[0].trial.design.arms, Ids(), _Known()
    observations, scored = [], {}
    for store, _, drawn in standings:
        course = names.claim(store.snapshot().name)
        for person, m in drawn.items():
            if m.score is not None and not m.left_out:
                who = known.name(person)
                observations.append(Observation(who, course, m.arm, m.earlier, m.level, m.score))
                scored[who] = m
    rows = [_arm_row(arm, standings) for arm in arms]
    reach = reach_of(list(scored.values()), arms)
    return Findings(experiments.analyse(observations, arms), rows, reach, outcome)


class _Known(dict[tuple[str, str], str]):
    """One name for a student in several courses. Each course may number its students from 1.

    Two are one student if they have the same name, or none, and the same e-mail address, or if
    they have the same name and the same id.
    """

    def __init__(self) -> None:
        self._names = Ids()

    def name(self, person: Person) -> str:
        ids = [folded(mark) for mark in (person.id, person.email, *person.aliases) if mark]
        marks = [(mark, folded(person.name)) for mark in ids if "@" in mark or person.name]
        name = next((self[mark] for mark in marks if mark in self), None)
        name = name or self._names.claim(person.id)
        self.update(dict.fromkeys(marks, name))
        return name


def _arm_row(arm: str, standings: Sequence[_Standing]) -> ArmRow:
    drawn = [m for standing in standings for m in standing.drawn.values() if m.arm == arm]
    inside = [member for member in drawn if not member.left_out]
    uptake = [each for standing in standings for each in _uptake(standing, arm)]
    replies = [reply_of(member) for member in inside if member.survey]
    return ArmRow(
        arm,
        len(drawn),
        len(drawn) - len(inside),
        sum(member.score is None for member in inside),
        _mean([member.score for member in inside]),
        sum(advised for advised, _, _ in uptake),
        sum(read for _, read, _ in uptake),
        _mean([minutes for _, _, minutes in uptake]),
        len(replies),
        _mean([reply.useful for reply in replies]),
        _mean([reply.read for reply in replies]),
    )


def _uptake(standing: _Standing, arm: str) -> Iterator[tuple[bool, bool, float]]:
    """For each student: whether they were advised, whether they read it, and their minutes."""
    store, trial, drawn = standing
    persons = [p for p, member in drawn.items() if member.arm == arm and not member.left_out]
    ids = store.snapshot().ids
    for person, _, readings in work.rows_of(store, persons):
        during = range(drawn[person].time, trial.ended or now())
        first_advised = {
            item["section"]: time
            for entry in reversed(advice_log.shown(store, person))
            if (time := to_micros(entry.time)) in during
            for item in entry.items
            if "section" in item  # a quiz's questions are no reading
        }
        own = [reading for reading in readings if reading.time in during]
        read = any(r.time >= first_advised.get(ids.get(r.section), during.stop) for r in own)
        yield bool(first_advised), read, sum(reading.seconds for reading in own) / 60


def _mean(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return round(fmean(known), 1) if known else None
