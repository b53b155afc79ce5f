"""A course's answers and readings as xAPI 1.0.3 statements."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from reread.content import Reading
from reread.course.mastery.standing import chosen
from reread.formats.io.saving import replacing
from reread.formats.results.xapi_statement import HOME, OWN, content_id
from reread.store import Snapshot, Store, people, revisions, work
from reread.store.people import Person

_ADL = "http://adlnet.gov/expapi/"
_ANSWERED = {"id": f"{_ADL}verbs/answered", "display": {"en": "answered"}}
_VOIDED = {"id": f"{_ADL}verbs/voided", "display": {"en": "voided"}}
_READ = {"id": "http://activitystrea.ms/schema/1.0/read", "display": {"en": "read"}}

_STUDENTS_IN_A_BATCH = 20

Json = dict[str, Any]


class Batch(NamedTuple):
    """Some students' statements. `cursor` asks for the next batch, and is None after the last."""

    statements: list[Json]
    cursor: int | None


def statements(store: Store, persons: Sequence[Person]) -> Iterator[Json]:
    """Yield the students' work. A statement keeps its id, so a record store holds it once.

    A changed mark gets a new id, and every id that its answer may have had before is voided.
    """
    snapshot, edits = store.snapshot(), revisions.question_edits(store)
    home = f"{HOME}/courses/{quote(snapshot.settings.first_name or snapshot.name, safe='')}"
    for person, rows, read in work.rows_of(store, persons):
        ids = _StatementIds(snapshot, home, person)
        standing = {work.identity(row): row for row in work.standing(rows)}
        for answer in revisions.of_answers(store, person, rows, edits):
            if answer.rows[0].exercise not in snapshot.ids:
                continue
            earlier = [row for row in answer.rows if row.kind != work.WITHDRAWN]
            if answer.is_marked_again:  # a new key leaves no trace of the old mark
                earlier += [row._replace(score=score) for row in earlier for score in (0.0, 1.0)]
            marks = ids.claim([_answered(snapshot, home, person, row) for row in earlier])
            for revision, mark in product(range(answer.changes), marks):
                yield ids.voiding(mark, revision)
            if row := standing.get(work.identity(answer.rows[0])):
                yield ids.statement(_answered(snapshot, home, person, row), answer.changes)
        for reading in work.history_from(person, (), read, snapshot.ids).readings:
            ids.claim([event := _read(snapshot, home, reading)])
            yield ids.statement(event, 0)


class _StatementIds:
    """Names one student's statements by their content, and tells equal ones apart by a count."""

    def __init__(self, snapshot: Snapshot, home: str, person: Person) -> None:
        self._actor = {"objectType": "Agent", "account": {"homePage": home, "name": person.id}}
        self._named = self._actor | ({"name": person.name} if person.name else {})
        self._first_names = snapshot.settings.first_quiz_names
        self._seen = Counter[str]()

    def claim(self, versions: Sequence[Json]) -> list[str]:
        """Count the different versions of the next event, and give a hash of each."""
        marks = list(dict.fromkeys(map(self._mark, versions)))
        self._seen.update(marks)
        return marks

    def statement(self, event: Json, revision: int) -> Json:
        return {"id": self._id(self._mark(event), revision), "actor": self._named} | event

    def voiding(self, mark: str, revision: int) -> Json:
        target = {"objectType": "StatementRef", "id": self._id(mark, revision)}
        voiding = {"actor": self._actor, "verb": _VOIDED, "object": target}
        return {"id": content_id(voiding)} | voiding

    def _id(self, mark: str, revision: int) -> str:
        return content_id({mark: self._seen[mark]} | ({"revision": revision} if revision else {}))

    def _mark(self, event: Json) -> str:
        """Names and texts stay out of the hash, so that correcting one makes no new statement."""
        own = event["context"]["extensions"][OWN]
        if own.get("quiz") in self._first_names:
            own = own | {"quiz": self._first_names[own["quiz"]]}
        context = event["context"] | {"extensions": {OWN: own}}
        return content_id(
            event | {"actor": self._actor, "object": event["object"]["id"], "context": context}
        )


def batch(store: Store, cursor: int = 0) -> Batch:
    """Give the statements of the next few students, from the first or from an earlier cursor."""
    rest = [person for person in people.everyone(store) if person.key > cursor]
    persons = rest[:_STUDENTS_IN_A_BATCH]
    following = persons[-1].key if len(rest) > len(persons) else None
    return Batch(list(statements(store, persons)), following)


def export_statements(
    store: Store, path: Path, *, student: str | None = None, group: str | None = None
) -> int:
    """Write the statements as a JSON list, or as lines to a .jsonl file, and count them."""
    start, between, end = ("", "\n", "\n") if path.suffix == ".jsonl" else ("[\n", ",\n", "\n]\n")
    count, found = 0, statements(store, chosen(store, student, group))
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        file.write(start)
        for count, statement in enumerate(found, 1):
            file.write(between * (count > 1) + json.dumps(statement, ensure_ascii=False))
        file.write(end)
    return count


def _answered(snapshot: Snapshot, home: str, person: Person, row: work.Row) -> Json:
    [answer] = work.history_from(person, [row], (), snapshot.ids).answers
    score = {"scaled": answer.score}
    points, most = answer.points, answer.most_points
    if points is not None and most and 0 <= points <= most and points / most == answer.score:
        score |= {"raw": points, "min": 0, "max": most}
    result = {"score": score, "success": answer.score == 1}
    definition = _texts(snapshot, description=snapshot.exercises[answer.exercise].text)
    definition |= {"type": f"{_ADL}activities/question"}
    return _event(
        _ANSWERED,
        {"id": f"{home}/questions/{quote(answer.exercise, safe='')}", "definition": definition},
        result | ({"response": answer.response} if answer.response else {}),
        answer.time,
        {"id": answer.id, "quiz": answer.quiz, "kind": answer.kind},
    )


def _read(snapshot: Snapshot, home: str, reading: Reading) -> Json:
    definition = _texts(snapshot, name=snapshot.sections[reading.section].label)
    definition |= {"type": "http://id.tincanapi.com/activitytype/section"}
    return _event(
        _READ,
        {"id": f"{home}/sections/{quote(reading.section, safe='')}", "definition": definition},
        {"duration": f"PT{reading.seconds:.2f}S"},
        reading.time,
        {"passage": reading.passage},
    )


def _texts(snapshot: Snapshot, **texts: str) -> Json:
    return {name: {snapshot.language or "und": text} for name, text in texts.items() if text}


def _event(verb: Json, thing: Json, result: Json, time: datetime | None, own: Json) -> Json:
    return {
        "verb": verb,
        "object": {"objectType": "Activity"} | thing,
        "result": result,
        "context": {"platform": "Reread", "extensions": {OWN: own}},
    } | ({"timestamp": f"{time.isoformat(timespec='microseconds')}Z"} if time else {})
