"""Take xAPI statements as they are sent: check them all, then store each once."""

from collections.abc import Mapping, Sequence
from math import isclose

from reread.content import Answer, Place, Student
from reread.course.import_options import NO_OPTIONS
from reread.course.importing.adding import add_results
from reread.course.importing.questions import resolve_questions
from reread.course.importing.sittings import as_rows
from reread.course.importing.stage import Change, Stage
from reread.course.importing.statements import Extras, sift
from reread.course.outcome import Outcome, some
from reread.course.roster.identity import Match, match_students
from reread.errors import InputError
from reread.formats.results.xapi import gather, voids
from reread.formats.results.xapi_statement import Statement, checked, content_id
from reread.store import Store, people, schema, work
from reread.store.codec import now
from reread.store.draft import Draft
from reread.store.statements import keep_past_undo

_NAME = "xAPI"


class Conflict(InputError):
    """A statement's id that was used for another answer."""


def receive(store: Store, sent: Sequence[object]) -> list[str]:
    """Store the answers, readings and voidings among statements, and return all their ids.

    If any is refused, none is stored. After any other failure, sending them again is safe.
    """
    statements = [_checked(number, given) for number, given in enumerate(sent, 1)]
    if len({s.id for s in statements}) < len({s.model_dump_json() for s in statements}):
        raise InputError("Two different statements have the same id.")
    snapshot, outcome = store.snapshot(), Outcome(_NAME)
    given = gather(_NAME, enumerate(statements, 1), {}, Place())
    results, draft = sift(store, snapshot, given, outcome), Draft(snapshot)
    asked = list(dict.fromkeys(answer.exercise for answer in results.answers))
    change = Change(outcome, draft)
    results, keys = resolve_questions(Stage(store, snapshot), change, results, {}, NO_OPTIONS)
    if unknown := [name for name in asked if name not in keys]:
        raise InputError(
            f"The course has no question {some(unknown)}, so nothing was stored. Add its bank, or "
            "send its text as the activity's description."
        )
    matches = _matches(store, results.students)
    sorted_out = {
        name: _new_and_known(store, match, [a for a in results.answers if a.student == name], keys)
        for name, match in matches.items()
    }
    if draft.parts:  # new questions have to be linked, which makes this an import
        add_results(store, given, who=_as_matched(matches))
    else:
        extras = Extras.of(store, snapshot, results, matches, outcome)
        own = {m.id: m.person.key_for(m.id) for m in matches.values() if m.person}
        if news := [match for match in matches.values() if match.is_news]:
            own |= zip((m.id for m in news), people.add(store, news), strict=True)
        extras.write(store, own, None)
        new = [
            row._replace(student=own[match.id])
            for name, match in matches.items()
            for row in sorted_out[name][0]
        ]
        fields = work.Row._fields[1:]
        work.record(store, "answer", [dict(zip(fields, r[1:], strict=True)) for r in new])
        keep_past_undo(
            store, schema.answers, (k for _, known in sorted_out.values() for k in known)
        )
        keep_past_undo(store, schema.readings, extras.repeats)
    return [str(statement.id) for statement in statements]


def _checked(number: int, given: object) -> Statement:
    try:
        statement = checked(given)
    except ValueError as problem:
        raise InputError(f"Statement {number} is not valid ({problem}).") from None
    if statement.verb.id.endswith("/expapi/verbs/voided") and not voids(statement):
        raise InputError(f"Statement {number} must name the id of the statement that it voids.")
    return statement


def _matches(store: Store, students: Sequence[Student]) -> dict[str, Match]:
    """As for a file. Only a newcomer or a namesake needs the whole class list."""
    known = list(dict.fromkeys(filter(None, (people.find(store, s.id) for s in students))))
    matches = match_students(known, students)
    if not all(match.person for match in matches):
        matches = match_students(people.everyone(store), students)
    return {student.id: match for student, match in zip(students, matches, strict=True)}


def _as_matched(matches: Mapping[str, Match]) -> str:
    """Nobody can be asked about a statement's student, so one who is in doubt is new."""
    return "\n".join(
        f"{name}={match.id if match.person else 'new'}"
        for name, match in matches.items()
        if ";" not in name
    )


def _new_and_known(
    store: Store, match: Match, answers: Sequence[Answer], keys: Mapping[str, int]
) -> tuple[list[work.Row], list[int]]:
    """Those that nothing has brought before, and the keys of those that a file has."""
    persons = [match.person] if match.person and answers else []
    stored = [row for _, rows, _ in work.rows_of(store, persons) for row in rows]
    by_id: dict[str, list[work.Row]] = {}
    for row in stored:
        by_id.setdefault(row.source_id, []).append(row)
    unnamed, new, known = set(map(work.identity, by_id.get("", ()))), [], []
    for answer, row in zip(answers, as_rows(answers, keys, "", now()), strict=True):
        if not row.source_id:  # from Reread's own export, of a file that gave answers no id
            if work.identity(row) in unnamed:
                continue
            row = row._replace(
                source_id=content_id({"answer": repr(answer), "try": row.occurrence})
            )
        if not (earlier := by_id.get(row.source_id)):
            new.append(row)
        elif same := [
            e for e in earlier if e.exercise == row.exercise and isclose(e.score, row.score)
        ]:
            known += [e.key for e in same[-1:] if e.batch]
        else:
            raise Conflict(f"The id {row.source_id} was used for another answer. Void that one.")
    return new, known
