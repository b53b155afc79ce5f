"""What a teacher sees of a course's trials, and a student of the closing survey."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from reread.course.trials import enrolment, outcomes
from reread.errors import InputError, NotFoundError
from reread.experiments import DetectableEffect
from reread.formats.lists.survey import Reply
from reread.messages import Message
from reread.store import Store, people, trials
from reread.store.codec import from_micros
from reread.store.people import Person
from reread.store.trials import Member, Trial


@dataclass(frozen=True, slots=True)
class TrialPlan:
    """What a teacher needs to start a trial. `reach` is None if it has too few students."""

    earlier: list[Trial]
    groups: list[str]
    persons: list[Person]
    reach: DetectableEffect | None


@dataclass(frozen=True, slots=True)
class TrialSummary:
    """A trial's students, rounds and findings so far.

    `rounds` has the time of each round, by its test. `courses` counts those that could be pooled.
    """

    started: datetime
    ended: datetime | None
    drawn: dict[Person, Member]
    rounds: dict[str, datetime]
    findings: outcomes.Findings
    reach: DetectableEffect
    comments: list[str]
    courses: int
    others: list[Trial]
    survey_is_open: bool


def by_key(store: Store, key: int) -> Trial:
    """Find one of the course's trials by its key."""
    for trial in trials.listed(store):
        if trial.key == key:
            return trial
    raise NotFoundError(Message("The course has no such trial."))


def running_or_plan(store: Store, group: str | None = None) -> Trial | TrialPlan:
    """Give the running trial, or else what a new one could show for a class or for everyone."""
    if trial := trials.running(store):
        return trial
    try:
        reach, _ = enrolment.start(store, "preview", group=group, preview=True)
    except InputError:  # too few students, or no such class
        reach = None
    groups = sorted({name for person in people.everyone(store) for name in person.groups})
    return TrialPlan(trials.listed(store), groups, people.everyone(store, group), reach)


def summarise(
    store: Store, trial: Trial, own_courses: Iterable[Store], *, pooled: bool = False
) -> TrialSummary:
    """Sum up a trial, alone or pooled with its namesakes in the teacher's `own_courses`."""
    drawn = enrolment.members(store, trial)
    alike = [other for other in own_courses if _has_the_same(other, trial)]
    findings = outcomes.pool(alike if pooled else [store], trial.name)
    inside = [member for member in drawn.values() if not member.left_out]
    comments = [outcomes.reply_of(member).comment for member in inside]
    return TrialSummary(
        started=from_micros(trial.started),
        ended=from_micros(trial.ended) if trial.ended else None,
        drawn=drawn,
        rounds={sent.test: from_micros(sent.time) for sent in trials.rounds(store, trial)},
        findings=findings,
        reach=findings.reach if findings.effects else enrolment.reach_of(inside, trial.design.arms),
        comments=sorted(filter(None, comments)),
        courses=len(alike),
        others=[other for other in trials.listed(store) if other.key != trial.key],
        survey_is_open=outcomes.last_ended(store) == trial,
    )


def own_reply(store: Store, person: Person) -> Reply:
    """Give what a student has answered so far in the survey that is open to them."""
    members = trials.members(store, _surveyed(store, person), [person])
    return outcomes.reply_of(members[person])


def answer_survey(store: Store, person: Person, reply: Reply) -> None:
    """Store a student's reply to the survey that is open to them."""
    outcomes.add_survey(store, _surveyed(store, person).name, {person: reply})


def _surveyed(store: Store, person: Person) -> Trial:
    if (trial := outcomes.open_survey(store, person)) is None:
        raise NotFoundError(Message("No survey is open."))
    return trial


def _has_the_same(store: Store, trial: Trial) -> bool:
    same = enrolment.find(store, trial.name)
    return same is not None and same.design.arms == trial.design.arms
