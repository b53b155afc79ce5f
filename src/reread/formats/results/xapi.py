"""xAPI statements: one, a list, a record store's reply, or one on each line."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING
from urllib.parse import unquote
from uuid import UUID

from reread import limits
from reread.content import Answer, Exercise, Place, Reading, Results, Skipped, Student
from reread.errors import InputError
from reread.formats.io.source import Source
from reread.formats.tables.notes import some
from reread.messages import Message

if TYPE_CHECKING:
    from reread.formats.results.xapi_statement import Statement

_VOIDED = "http://adlnet.gov/expapi/verbs/voided"
_READ = ("read", "viewed", "experienced")
_NOT_TEXT = ("assessment", "attempt", "cmi.interaction", "question", "course")
_SPACE = re.compile(r"\s*")


@dataclass(frozen=True, slots=True)
class Statements(Results):
    """Questions go by their whole address. `readings` are by the id of their statement."""

    readings: Mapping[str, Reading] = field(default_factory=dict, repr=False)
    voided: frozenset[str] = frozenset()


def read_results(source: Source) -> Statements:
    from reread.formats.results.xapi_statement import checked

    found, faults = [], dict[str, list[int]]()
    for number, given in enumerate(_values(source), 1):
        limits.ROWS.check(number, source.path)
        try:
            found.append((number, checked(given)))
        except ValueError as problem:
            why = Message("not valid ({problem})", problem=problem.args[0])
            faults.setdefault(why, []).append(number)
    if faults and not found:
        raise InputError(
            Message(
                "{file}: statement 1 is {fault}. Export it again.",
                file=source.path,
                fault=next(iter(faults)),
            )
        )
    return gather(source.path.stem, found, faults, Place(source.path.name))


def _values(source: Source) -> Iterator[object]:
    text, at, decoder = source.text, 0, json.JSONDecoder()
    while (space := _SPACE.match(text, at)) and space.end() < len(text):
        try:
            value, at = decoder.raw_decode(text, space.end())
        except (ValueError, RecursionError) as error:
            line = getattr(error, "lineno", text.count("\n", 0, space.end()) + 1)
            raise InputError(
                Message(
                    "{file}, line {line}: this is not valid JSON. Export the file again.",
                    file=source.path,
                    line=line,
                )
            ) from None
        value = value.get("statements", value) if isinstance(value, dict) else value
        yield from value if isinstance(value, list) else [value]


def gather(
    name: str,
    numbered: Iterable[tuple[int, "Statement"]],
    left: dict[str, list[int]],
    place: Place,
) -> Statements:
    """Read each statement once. `left` has the numbers of those left out, by the reason."""
    numbered = list(numbered)
    voided = frozenset(filter(None, (voids(statement) for _, statement in numbered)))
    students: dict[str, Student] = {}
    exercises: dict[str, Exercise] = {}
    answers, readings, seen = [], {}, set[str]()
    for number, statement in numbered:
        own, student = str(statement.id), statement.actor.student
        if voids(statement):
            continue
        if own in seen or own in voided:
            event: Answer | Reading | str = (
                Message("voided") if own in voided else Message("a repeat")
            )
        else:
            event = (
                _event(statement, student.id) if student else Message("its actor is not one person")
            )
        seen.add(own)
        if isinstance(event, str):
            left.setdefault(event, []).append(number)
            continue
        assert student
        if student.name or student.id not in students:
            students[student.id] = student
        if isinstance(event, Reading):
            readings[own] = event
        else:
            answers.append(event)
            exercises[event.exercise] = _exercise(statement, place)
    answers.sort(key=lambda answer: answer.time or datetime.min)
    skipped = tuple(Skipped(_some(numbers), why, place) for why, numbers in left.items())
    return Statements(
        name,
        answers,
        tuple(students.values()),
        tuple(exercises.values()),
        skipped=skipped,
        readings=readings,
        voided=voided,
    )


def voids(statement: "Statement") -> str:
    """The id of the statement that this one voids, if any."""
    try:
        return str(UUID(statement.object.id)) if statement.verb.id == _VOIDED else ""
    except ValueError:
        return ""


def _event(statement: "Statement", student: str) -> Answer | Reading | str:
    """Read what a statement says, or why it says nothing that Reread uses."""
    verb, thing, result = ending(statement.verb.id), statement.object, statement.result
    time, own = statement.timestamp or statement.stored, statement.context.extensions.own
    kind = ending(thing.definition.type)
    if thing.objectType == "GroupActivity":  # Open edX's
        return Message("the total of a problem whose parts have statements of their own")
    if thing.objectType != "Activity" or not thing.id:
        return Message("not about an activity")
    if verb == "answered" or (verb == "evaluated" and kind == "cmi.interaction"):
        if (mark := result.mark) is None:
            return Message("an answer with no score or success, so not counted as wrong")
        source_id = str(statement.id) if own.id is None else own.id
        return Answer(
            student,
            thing.id,
            mark[0],
            time,
            own.quiz,
            source_id,
            result.response or "",
            *mark[1:],
            kind=own.kind,
        )
    if verb in _READ and kind not in _NOT_TEXT and (section := _section(statement)):
        seconds = result.duration.total_seconds() if result.duration else 0
        return Reading(student, section, seconds, time, own.passage)
    return Message("{verb!r} is no answer to a question, and no reading", verb=verb[:30])


def ending(address: str) -> str:
    """The last part of an address, which is a thing's own id or name."""
    if found := re.search(r"[?&](?:id|subContentId)=([^&#]+)", address):
        return unquote(found[1])
    return unquote(re.split(r"[/#@:]", address.rstrip("/"))[-1])


def _section(statement: "Statement") -> str:
    """A bare number names a section only where the address says so: any page may be number 3."""
    address = statement.object.id
    if found := re.search(r"/sections?/([^?#]+)", address):
        return unquote(found[1].rstrip("/"))
    name = _words(statement.object.definition.name)
    if re.fullmatch(r"\d+(\.\d+)+", ending(address)) or not name:
        name = ending(address)
    return "" if name.isdecimal() else name


def _exercise(statement: "Statement", place: Place) -> Exercise:
    definition = statement.object.definition
    title, text = _words(definition.name), _words(definition.description)
    if not text and title.endswith("?"):
        text = title
    elif title and text and len(text.split()) < 3 and text != title:  # as in "Osmosis: Explain."
        text = f"{title}: {text}"
    return Exercise(statement.object.id, text, title=title, place=place)


def _words(by_language: dict[str, str] | None) -> str:
    return " ".join(next(iter((by_language or {}).values()), "").split())


def _some(numbers: list[int]) -> Message:
    named = some([str(number) for number in numbers[:4]], len(numbers))
    return Message.plural(
        "statement {numbers}", "statements {numbers}", len(numbers), numbers=named
    )
