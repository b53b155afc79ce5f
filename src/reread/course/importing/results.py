"""Import quiz results, all or nothing."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path
from random import Random

from reread.content import Answer, Results, Skipped, Student
from reread.course.arguments import file_name
from reread.course.derive.rebuild import derive, fit
from reread.course.importing import matching
from reread.course.importing.sittings import (
    Sitter,
    as_rows,
    name_sittings,
    recognise_first_tab,
    reconcile,
)
from reread.course.importing.statements import Extras, sift
from reread.course.outcome import Outcome, some
from reread.course.roster.identity import Match, match_students, merge_note
from reread.errors import InputError
from reread.formats.io.memory import collection_paused
from reread.formats.results.options import ResultOptions
from reread.formats.results.reader import read_results
from reread.progress import Progress, silent
from reread.store import Snapshot, Store, people, work
from reread.store.codec import now, storable
from reread.store.draft import Draft
from reread.store.imports import importing
from reread.store.people import Person


def add_results(
    store: Store,
    results: Results | str | PathLike[str],
    *,
    quiz: str = "",
    group: str = "",
    bank: str | None = None,
    confirm_slots: bool = False,
    preview: bool = False,
    progress: Progress = silent,
) -> Outcome:
    """Add what is new in a file of results, and fit the student model again.

    `quiz` names an undated sitting: a stored name corrects its marks, and a new one is a retake.
    `group` is the students' class. `bank` says whose question ids the file uses.
    """
    if not isinstance(results, Results):
        results = read_results(file_name(results, "Single answers go to record_answer."))
    with collection_paused(), store.changing() as base:
        draft, outcome = Draft(base), Outcome(results.name, skipped=list(results.skipped))
        results = sift(store, base, results, outcome)
        answers = _by_student(results.answers, results.name)
        listed = {student.id: student for student in results.students}
        named = dict.fromkeys([*listed, *answers, *(a.student for a in results.unmarked)])
        given = [listed.get(name) or Student(name) for name in named]
        known = people.everyone(store)
        matches = dict(zip(named, match_students(known, given, group), strict=True))
        persons = list({m.person.key: m.person for m in matches.values() if m.person}.values())
        stored = {person.key: (rows, read) for person, rows, read in work.rows_of(store, persons)}
        held = {name: stored[m.person.key] if m.person else ([], []) for name, m in matches.items()}

        if results.slots:
            keys = _slots(base, results, answers, held, bank, confirm_slots, outcome)
        else:
            asked = dict.fromkeys(a.exercise for a in (*results.answers, *results.unmarked))
            keys = matching.match_questions(draft, results, list(asked), bank, outcome)
            if not keys and matching.are_positions(base, list(asked)):
                keys = matching.slots_in_order(base, results, bank, confirm_slots)
        _mark(draft.snapshot(), results, keys, answers, outcome)
        _report_unknown(answers, keys, outcome)

        moment, quiz, file = now(), storable(quiz.strip()), storable(results.name)
        sitters = {
            name: Sitter(*held[name], as_rows(own, keys, quiz, moment))
            for name, own in answers.items()
        }
        extras = Extras.of(store, results, matches, outcome)
        del results, answers  # fitting a million answers needs the room
        if not quiz:
            recognise_first_tab(sitters.values(), file)
        name_sittings(sitters.values(), file)
        repeats, older = reconcile(sitters.values())
        _count(outcome, sitters, matches, older)
        outcome.notes += merge_note(known, matches.values())
        written = outcome.counts["new answers"] + outcome.counts["changed answers"]
        outcome.changes = bool(written or draft.parts) or any(m.is_news for m in matches.values())
        outcome.changes |= extras.changes
        if preview or not outcome.changes:
            return outcome

        if draft.parts:
            derive(draft, base, progress)
        fit(store, draft, _histories(draft.snapshot(), sitters, matches))
        with importing(store, draft, "results", quiz or file, outcome.counts) as pending:
            student_keys = pending.add_students(matches.values())
            pending.repeats = {"answers": repeats, "readings": extras.repeats}
            outcome.number = pending.number

            def rows() -> Iterator[tuple[object, ...]]:
                for done, (name, sitter) in enumerate(sitters.items()):
                    progress("Saving", done, len(sitters))
                    start = student_keys[matches[name].id], pending.key
                    yield from (start + row[3:] for row in sitter.new)
                    yield from ((row.student, pending.key, *row[3:]) for row in sitter.regraded)

            pending.add_answers(rows())
            extras.write(student_keys, pending.key)
    return outcome


def read_files(paths: Sequence[str | PathLike[str]], options: ResultOptions) -> list[Results]:
    """Read each file. Moodle's grades and responses reports on the same attempts become one."""
    found = {Path(path): read_results(path, options) for path in paths}
    return list(paired(found, lambda path: options).values())


def paired(
    read: Mapping[Path, Results], options: Callable[[Path], ResultOptions]
) -> dict[Path, Results]:
    """Each grades report is read again with its responses report, which is then left out."""
    found = dict(read)

    def attempts(results: Results) -> set[object]:
        return {(a.student, a.time) for a in (*results.answers, *results.unmarked)}

    for grades in [path for path, results in found.items() if results.slots]:
        for other in [path for path in found if path != grades and grades in found]:
            if attempts(found[grades]) & attempts(found[other]):
                with suppress(InputError):  # not its companion, so each stands alone
                    found[grades] = read_results(grades, options(grades), companion=other)
                    del found[other]
                    break
    return found


def _by_student(answers: Sequence[Answer], file: str) -> dict[str, list[Answer]]:
    found: dict[str, list[Answer]] = {}
    for answer in answers:
        if not 0 <= answer.score <= 1:
            raise InputError(
                f"{file}: {answer.student}'s score on {answer.exercise} is {answer.score}. "
                "Give scores from 0 to 1."
            )
        found.setdefault(answer.student, []).append(answer)
    return found


def _slots(
    base: Snapshot,
    results: Results,
    answers: dict[str, list[Answer]],
    held: Mapping[str, tuple[list[work.Row], object]],
    bank: str | None,
    confirmed: bool,
    outcome: Outcome,
) -> dict[str, int]:
    """The keys for the ids in `answers`, which an earlier report may put in place of the slots."""
    named = {
        name: matching.slots_by_attempt(own, held[name][0], base) for name, own in answers.items()
    }
    if confirmed or not any(named.values()):
        return matching.slots_in_order(base, results, bank, confirmed)
    if unnamed := [name for name, own in answers.items() if len(named[name]) < len(own)]:
        why = "the stored responses don't cover each slot: add both of Moodle's reports together"
        outcome.skipped += [Skipped(f"some marks of {name}", why) for name in unnamed]
        outcome.notes.append(f"Some marks of {some(unnamed)} were left out, since {why}.")
    answers.update(named)
    return {name: part.key for name, part in base.live("exercise").items()}


def _mark(
    snapshot: Snapshot,
    results: Results,
    keys: Mapping[str, int],
    answers: dict[str, list[Answer]],
    outcome: Outcome,
) -> None:
    """Let the bank mark what the file doesn't. It also knows tolerances and other spellings."""

    def by_key(answer: Answer) -> float | None:
        from reread.students.marking import mark

        exercise = snapshot.exercises.get(snapshot.ids.get(keys.get(answer.exercise, 0), ""))
        return mark(exercise, answer.response) if exercise else None

    for own in answers.values() if results.doubted else ():
        for index, answer in enumerate(own):
            if answer.points is None and (answer.exercise, answer.response) in results.doubted:
                own[index] = answer._replace(score=max(answer.score, by_key(answer) or 0.0))
    for answer in results.unmarked:
        if (score := by_key(answer)) is not None:
            answers.setdefault(answer.student, []).append(answer._replace(score=score))
        outcome.counts["unmarked responses" if score is None else "responses marked by key"] += 1


def _report_unknown(
    answers: Mapping[str, list[Answer]], keys: Mapping[str, int], outcome: Outcome
) -> None:
    unknown = Counter(a.exercise for own in answers.values() for a in own if a.exercise not in keys)
    if not unknown:
        return
    remedy = "Add their bank with `reread add COURSE questions FILE`, then add these results again."
    if unknown.total() == sum(map(len, answers.values())):
        raise InputError(
            f"The course has none of the questions in {outcome.name}: {some(list(unknown))}. "
            + remedy
        )
    outcome.counts["answers to unknown questions"] = unknown.total()
    outcome.notes.append(f"Unknown questions were left out: {some(list(unknown), 20)}. {remedy}")
    outcome.unknown = list(unknown)


def _count(
    outcome: Outcome, sitters: Mapping[str, Sitter], matches: Mapping[str, Match], older: int
) -> None:
    for sitter in sitters.values():
        outcome.counts["new answers"] += len(sitter.new)
        outcome.counts["changed answers"] += len(sitter.regraded)
        outcome.counts["known answers"] += len(sitter.given) - len(sitter.new + sitter.regraded)
    outcome.counts.update(
        "known students" if m.person else "new students" for m in matches.values()
    )
    if older:
        outcome.notes.append(
            f"This is an older version of marks that were corrected since, so {older:,} of its "
            "marks were not taken. To go back to them, undo the correction: see `reread status`."
        )


def _histories(
    snapshot: Snapshot, sitters: Mapping[str, Sitter], matches: Mapping[str, Match]
) -> Iterator[work.History]:
    """The file's students as they will be once it is stored, in a seeded random order."""
    names = list(sitters)
    Random(0).shuffle(names)
    for name in names:
        sitter, match = sitters[name], matches[name]
        rows = sitter.stored + sitter.new + sitter.regraded
        yield work.history_from(
            match.person or Person(0, match.id), rows, sitter.read, snapshot.ids
        )
