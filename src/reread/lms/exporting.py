"""A course's answers and readings as xAPI 1.0.3 statements."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from reread.content import Answer, Reading
from reread.course.mastery.standing import chosen
from reread.formats.io.saving import replacing
from reread.formats.results.xapi_statement import HOME, OWN, content_id
from reread.store import Snapshot, Store, exported, people, work
from reread.store.exported import Exported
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

    A changed one gets a new id, and every id that was exported and no longer stands is voided.
    """
    snapshot = store.snapshot()
    home = f"{HOME}/courses/{quote(snapshot.settings.first_name or snapshot.name, safe='')}"
    every_id = {key: part.id for key, part in snapshot.parts.items()} | dict(snapshot.ids)
    for person, rows, read in work.rows_of(store, persons):
        before = exported.of_students(store, person.keys)
        voided = {name for ids in before.values() for name in ids.voided}
        ids = _StatementIds(snapshot, home, person, voided)
        history = work.history_from(person, rows, read, snapshot.ids)
        events = [_answered(snapshot, home, answer) for answer in history.answers]
        events += [_read(snapshot, home, reading) for reading in history.readings]
        standing = [ids.statement(event) for event in events]
        # Release 0.1.0 kept no list of what it exported, so any earlier mark may be out there.
        former = [
            ids.claim(_answered(snapshot, home, answer))
            for row in work.former_rows(store, person)
            for answer in work.history_from(person, [row], (), every_id).answers
        ]
        after = _after_export(before, person, {each["id"] for each in standing}, set(former))
        exported.save(store, {key: after[key] for key in after if after[key] != before[key]})
        yield from map(ids.voiding, sorted({name for own in after.values() for name in own.voided}))
        yield from standing


def _after_export(
    before: dict[int, Exported], person: Person, standing: set[str], former: set[str]
) -> dict[int, Exported]:
    """Each of a merged student's records keeps its own voided ids, for the day they are split."""
    after = {
        key: Exported(frozenset(), ids.voided | (ids.standing - standing))
        for key, ids in before.items()
    }
    after[person.acting_key] = Exported(
        frozenset(standing), after[person.acting_key].voided | former
    )
    return after


class _StatementIds:
    """Names one student's statements by their content, and tells equal ones apart by a count."""

    def __init__(self, snapshot: Snapshot, home: str, person: Person, voided: set[str]) -> None:
        self._actor = {"objectType": "Agent", "account": {"homePage": home, "name": person.id}}
        self._named = self._actor | ({"name": person.name} if person.name else {})
        self._first_names = snapshot.settings.first_quiz_names
        self._voided = voided
        self._seen = Counter[str]()

    def claim(self, event: Json) -> str:
        """Give the id that an event has when it is first exported."""
        mark = self._mark(event)
        self._seen[mark] += 1
        return content_id({mark: self._seen[mark]})

    def statement(self, event: Json) -> Json:
        """A voided id can't be used again, so a mark that comes back gets another."""
        name = self.claim(event)
        while name in self._voided:
            name = content_id({"after": name})
        return {"id": name, "actor": self._named} | event

    def voiding(self, name: str) -> Json:
        target = {"objectType": "StatementRef", "id": name}
        voiding = {"actor": self._actor, "verb": _VOIDED, "object": target}
        return {"id": content_id(voiding)} | voiding

    def _mark(self, event: Json) -> str:
        """Names and texts stay out of the hash, so that correcting one makes no new statement."""
        own = event["context"]["extensions"][OWN]
        if own.get("quiz") in self._first_names:
            own = own | {"quiz": self._first_names[own["quiz"]]}
        context = event["context"] | {"extensions": {OWN: own}}
        return content_id(
            event | {"actor": self._actor, "object": event["object"]["id"], "context": context}
        )


def _with_the_undone(store: Store) -> list[Person]:
    """List everyone, and those whom an undo has hidden, whose statements must be voided."""
    persons = people.everyone(store)
    shown = {key for person in persons for key in person.keys}
    hidden = [one for one in people.undone(store) if shown.isdisjoint(one.keys)]
    persons = persons + [replace(one, key=one.acting_key) for one in hidden]
    return sorted(persons, key=lambda person: person.key)


def batch(store: Store, cursor: int = 0) -> Batch:
    """Give the statements of the next few students, from the first or from an earlier cursor."""
    rest = [person for person in _with_the_undone(store) if person.key > cursor]
    persons = rest[:_STUDENTS_IN_A_BATCH]
    following = persons[-1].key if len(rest) > len(persons) else None
    return Batch(list(statements(store, persons)), following)


def export_statements(
    store: Store, path: Path, *, student: str | None = None, group: str | None = None
) -> int:
    """Write the statements as a JSON list, or as lines to a .jsonl file, and count them."""
    start, between, end = ("", "\n", "\n") if path.suffix == ".jsonl" else ("[\n", ",\n", "\n]\n")
    is_whole = student is None and group is None
    persons = _with_the_undone(store) if is_whole else chosen(store, student, group)
    count, found = 0, statements(store, persons)
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        file.write(start)
        for count, statement in enumerate(found, 1):
            file.write(between * (count > 1) + json.dumps(statement, ensure_ascii=False))
        file.write(end)
    return count


def _answered(snapshot: Snapshot, home: str, answer: Answer) -> Json:
    score = {"scaled": answer.score}
    points, most = answer.points, answer.most_points
    if points is not None and most and 0 <= points <= most and points / most == answer.score:
        score |= {"raw": points, "min": 0, "max": most}
    result = {"score": score, "success": answer.score == 1}
    question = snapshot.exercises.get(answer.exercise)
    definition = _texts(snapshot, description=question.text if question else "")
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
