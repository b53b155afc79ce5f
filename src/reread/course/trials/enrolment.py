"""Start and end a trial, and draw its students into arms."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from statistics import fmean
from typing import TypeVar

from reread import experiments, students
from reread.content import Student
from reread.course.arguments import checked_name
from reread.course.outcome import Outcome, some
from reread.course.roster.identity import match_students
from reread.errors import InputError
from reread.experiments import PAPER_ARMS, PERSONALISED, DetectableEffect
from reread.formats.io.source import Source
from reread.messages import Message
from reread.recommend.outside.offering import BASELINES
from reread.store import Store, people, trials, work
from reread.store.codec import now, storable
from reread.store.people import Person, folded
from reread.store.trials import Design, Member, Trial

T = TypeVar("T")
File = str | PathLike[str] | Source

ARMS = (*PAPER_ARMS, "published", *(m for m in students.METHODS if m != "default"), *BASELINES)
"""Those after the paper's three are personalised too, by the method of that name."""

_FEWEST_ANSWERS_OF_A_LATE_JOINER = 3


def start(
    store: Store,
    name: str,
    *,
    seed: int | None = None,
    arms: Sequence[str] = PAPER_ARMS,
    group: str | None = None,
    earlier: File | None = None,
    leave_out: Iterable[str] = (),
    preview: bool = False,
) -> tuple[DetectableEffect, Outcome]:
    """Draw the students of the course, or of one class. A preview only says what it could show.

    Earlier results are their answers so far, or the scores in the sheet `earlier`.
    """
    name, arms = checked_name(name), _checked_arms(arms)
    outcome = Outcome(name, changes=not preview)
    with store.changing():
        if not preview:
            _check_free(store, name)
        persons = people.everyone(store, group)
        out = {people.require(store, student) for student in leave_out}
        inside = [person for person in persons if person not in out]
        if len(inside) < len(arms):
            raise InputError(
                Message(
                    "A trial with {arms} arms needs at least {arms} students, and has {students}.",
                    arms=len(arms),
                    students=len(inside),
                ).with_hint("Add students or results with `reread add`.")
            )
        results = _from_answers(store, persons, 1)
        if earlier is not None:
            results = dict.fromkeys(persons) | scores_in(earlier, persons, outcome)
        cuts = experiments.tertiles(results[person] for person in inside)
        seed = secrets.randbelow(10**6) if seed is None else seed
        design = Design(arms, seed, cuts, storable(group or ""), earlier is not None)
        drawn = _draw(design, {person: results[person] for person in inside})
        # They are drawn too, apart, so that any who come back have a fair arm.
        absent = _draw(design, {person: results[person] for person in persons if person in out})
        if not preview:
            trials.create(
                store, name, design, [*drawn, *(m._replace(left_out=True) for m in absent)]
            )
    outcome.counts.update({f"students in {a}": sum(m.arm == a for m in drawn) for a in arms})
    return reach_of(drawn, arms), outcome


def reach_of(members: Sequence[Member], arms: Sequence[str]) -> DetectableEffect:
    known = sum(bool(member.level) for member in members)
    return experiments.minimum_detectable_effect(
        len(members), len(arms), known / max(len(members), 1)
    )


def end(store: Store, name: str) -> None:
    """Give everyone the usual advice again, and open the survey. The arms stay on record."""
    with store.changing():
        trials.end(store, require(store, name, running=True))


def leave_out(store: Store, name: str, students: Iterable[str], *, out: bool = True) -> None:
    """They get the usual advice and aren't analysed. Taken back in, they have their old arm."""
    trial = require(store, name)
    persons = [people.require(store, student) for student in students]
    drawn = members(store, trial, persons)
    if others := [person.id for person in persons if person not in drawn]:
        raise InputError(
            Message(
                "The trial {trial!r} has no {ids}. Name its students.",
                trial=trial.name,
                ids=some(others),
            )
        )
    trials.enter(store, trial, "left_out", dict.fromkeys(persons, out))


def find(store: Store, name: str) -> Trial | None:
    return next((t for t in trials.listed(store) if folded(t.name) == folded(name)), None)


def require(store: Store, name: str, *, running: bool = False) -> Trial:
    if (trial := find(store, name)) is None:
        names = some([other.name for other in trials.listed(store)])
        problem = Message(
            "{course} has no trial {name!r}.", course=store.snapshot().name, name=name
        )
        if not names:
            raise InputError(problem.with_hint("Start one with `reread experiment start`."))
        raise InputError(Message.joined([problem, Message("Choose one of: {known}.", known=names)]))
    if running and trial.ended is not None:
        raise InputError(
            Message(
                "The trial {trial!r} has ended. Start another under a new name.", trial=trial.name
            )
        )
    return trial


def members(
    store: Store, trial: Trial, persons: Sequence[Person] | None = None
) -> dict[Person, Member]:
    """The trial's students, or those among `persons`. While it runs, this draws late joiners."""
    persons = people.everyone(store) if persons is None else persons
    found, design = trials.members(store, trial, persons), trial.design
    late = [
        person
        for person in persons
        if person not in found
        if not design.group or folded(design.group) in map(folded, person.groups)
    ]
    if not late or trial.ended is not None:
        return found
    results = _from_answers(store, late, _FEWEST_ANSWERS_OF_A_LATE_JOINER)
    results = dict.fromkeys(late) if design.from_sheet else results
    trials.add_members(store, trial, _draw(design, results, trials.places_taken(store, trial)))
    return trials.members(store, trial, persons)


def scores_in(path: File, persons: Sequence[Person], outcome: Outcome) -> dict[Person, float]:
    from reread.formats.lists.scores import read_scores

    sheet = read_scores(path)
    outcome.skipped += sheet.skipped
    points = {s: sheet.points[s.id] for s in sheet.students if s.id in sheet.points}
    return matched(points, persons, path, outcome)


def matched(
    rows: Mapping[Student, T], persons: Sequence[Person], path: File, outcome: Outcome
) -> dict[Person, T]:
    """A sheet's values by the course's students. A bare name will do if only one has it."""
    file = path.path if isinstance(path, Source) else path
    named: dict[str, list[Person]] = {}
    for person in persons:
        named.setdefault(folded(person.name), []).append(person)
    found: dict[Person, T] = {}
    unknown = []
    for (student, value), match in zip(rows.items(), match_students(persons, [*rows]), strict=True):
        called = (
            [match.person.as_member(match.id)]
            if match.person
            else named.get(folded(student.id), [])
        )
        if len(called) != 1:
            unknown.append(student.id)
        elif found.setdefault(called[0], value) != value:
            raise InputError(
                Message(
                    "{file} has two different rows for {student!r}. Keep one.",
                    file=file,
                    student=called[0].id,
                )
            )
    if not found:
        raise InputError(
            Message(
                "{file} has no row for any student of the trial. It has {given}: use ids "
                "such as {ids}.",
                file=file,
                given=some(unknown, 3) or Message("none"),
                ids=some([person.id for person in persons], 3),
            )
        )
    if unknown:
        outcome.notes.append(
            Message("Passed over {ids} in {file}: not in the trial.", ids=some(unknown), file=file)
        )
    return found


def _draw(
    design: Design, results: Mapping[Person, float | None], taken: Iterable[tuple[str, str]] = ()
) -> list[Member]:
    by_id, time = {person.id: result for person, result in results.items()}, now()
    places = experiments.assign(by_id, design.arms, design.seed, design.cuts, taken)
    return [
        Member(person.key, places[person.id].arm, result, places[person.id].level, time)
        for person, result in results.items()
    ]


def _from_answers(
    store: Store, persons: Sequence[Person], fewest: int
) -> dict[Person, float | None]:
    """Each one's share of the points so far."""
    ids = store.snapshot().ids
    results = {}
    for person, rows, _ in work.rows_of(store, persons):
        answers = work.history_from(person, rows, (), ids).answers
        scores = [answer.score for answer in answers if students.counts(answer)]
        results[person] = fmean(scores) if len(scores) >= fewest else None
    return results


def _checked_arms(arms: Sequence[str]) -> tuple[str, ...]:
    names = [PERSONALISED if n in ("default", "personalized") else n for n in map(folded, arms)]
    if not set(names) <= set(ARMS) or len(set(names)) < len(names) or len(names) not in (2, 3):
        raise InputError(
            Message(
                "Can't compare {arms}. Choose two or three of: {known}.",
                arms=some(arms) or Message("no arms"),
                known=", ".join(ARMS),
            )
        )
    return tuple(sorted(names, key=lambda arm: (arm in PAPER_ARMS[1:], ARMS.index(arm))))


def _check_free(store: Store, name: str) -> None:
    if trial := find(store, name):
        raise InputError(
            Message(
                "The course has a trial {trial!r} already, and its arms never change. "
                "Choose another name.",
                trial=trial.name,
            ).with_hint("See them with `reread experiment arms`.")
        )
    if trial := trials.running(store):
        raise InputError(
            Message("The trial {trial!r} is running.", trial=trial.name).with_hint(
                "End it: `reread experiment end`."
            )
        )
