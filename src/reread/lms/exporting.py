"""A course's answers and readings as xAPI 1.0.3 statements."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from reread.content import Answer, Reading
from reread.course.mastery.standing import chosen
from reread.formats.io.saving import replacing
from reread.formats.results.xapi_statement import HOME, OWN, content_id
from reread.store import Snapshot, Store, people, work
from reread.store.people import Person

_ADL = "http://adlnet.gov/expapi/"
_ANSWERED = {"id": f"{_ADL}verbs/answered", "display": {"en": "answered"}}
_READ = {"id": "http://activitystrea.ms/schema/1.0/read", "display": {"en": "read"}}

_STUDENTS_IN_A_BATCH = 20

Json = dict[str, Any]


class Batch(NamedTuple):
    """Some students' statements. `cursor` asks for the next batch, and is None after the last."""

    statements: list[Json]
    cursor: int | None


def statements(store: Store, persons: Sequence[Person]) -> Iterator[Json]:
    """Yield the students' work. A statement keeps its id, so a record store holds it once."""
    snapshot = store.snapshot()
    home = f"{HOME}/courses/{quote(snapshot.settings.first_name or snapshot.name, safe='')}"
    for found in work.rows_of(store, persons):
        person, answers, readings = work.history_from(*found, snapshot.ids)
        actor = {"objectType": "Agent", "account": {"homePage": home, "name": person.id}}
        events = [_answered(snapshot, home, answer) for answer in answers]
        events += [_read(snapshot, home, reading) for reading in readings]
        seen = Counter[str]()
        for event in events:
            # Names and texts stay out of the id, so that correcting one makes no new statement.
            mark = content_id(event | {"actor": actor, "object": event["object"]["id"]})
            seen[mark] += 1
            named = actor | ({"name": person.name} if person.name else {})
            yield {"id": content_id({mark: seen[mark]}), "actor": named} | event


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


def _answered(snapshot: Snapshot, home: str, answer: Answer) -> Json:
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
