"""A student answers a question in the reader."""

from collections.abc import Sequence
from typing import NamedTuple

from reread.content import Answer, AnswerKind, Exercise
from reread.course.answers.recording import record_answer
from reread.errors import InputError
from reread.messages import Message
from reread.store import Snapshot, Store
from reread.store.people import Person
from reread.students.marking import Response, can_mark, mark, written

_SOURCE = "reader:"


class Practice(NamedTuple):
    """What one student may be asked, given their answers. A teacher looking on has none."""

    snapshot: Snapshot
    person: Person | None = None
    answers: Sequence[Answer] = ()

    def may_see(self, exercise: str) -> bool:
        """Say whether a question is released or was answered. Any other may be in an exam."""
        return exercise in self.snapshot.released or self.last(exercise) is not None

    def after(self, section: str) -> list[Exercise]:
        """The questions that follow a section."""
        names = (name for name, home in self.snapshot.derived(placed).items() if home == section)
        return [self.snapshot.exercises[n] for n in names if self.may_see(n) and self._is_whole(n)]

    def _is_whole(self, exercise: str) -> bool:
        """A results file may give a question's text without the choices that it needs."""
        snapshot = self.snapshot
        source = snapshot.origins[snapshot.live("exercise")[exercise].owner].source
        chosen = exercise in snapshot.released
        return source != "results" or chosen or bool(snapshot.exercises[exercise].choices)

    def last(self, exercise: str) -> Answer | None:
        return next((a for a in reversed(self.answers) if a.exercise == exercise), None)

    def tries(self, exercise: str) -> int:
        """How often they have answered it in the reader, which shows the key each time."""
        own = (a for a in self.answers if a.exercise == exercise and a.id.startswith(_SOURCE))
        numbers = (answer.id.rpartition(":")[2] for answer in own)
        return max((int(number) for number in numbers if number.isdecimal()), default=0)

    def that_counts(self, suggested: Exercise | None, section: str) -> Exercise | None:
        """Return the suggested question, unless only another of the section's can close a gap.

        One that Reread can mark comes before one that the student marks.
        """
        suggested = suggested if suggested and self._is_whole(suggested.id) else None
        options = filter(None, [suggested, *self.after(section)])
        untried = [exercise for exercise in options if not self.tries(exercise.id)]
        return max(untried, key=can_mark, default=suggested)


class Marked(NamedTuple):
    """`score` is None until the student has compared an open answer with the model."""

    response: str
    score: float | None
    kind: AnswerKind


def answer(
    store: Store,
    practice: Practice,
    exercise: Exercise,
    response: Response,
    *,
    tries_before: int,
    own_score: float | None = None,
) -> Marked:
    """Mark and record a response. A form that is sent twice has the same `tries_before`."""
    text = written(response)
    if not practice.may_see(exercise.id) or is_blank(response):
        raise InputError(Message("There is no answer to mark."))
    tries, last = practice.tries(exercise.id), practice.last(exercise.id)
    if last and tries_before < tries and last.response == text:
        return Marked(text, last.score, last.kind)
    score = (mark(exercise, response) or 0.0) if can_mark(exercise) else own_score
    kind: AnswerKind = "after-key" if tries else "marked" if can_mark(exercise) else "self-marked"
    if practice.person and score is not None:
        # Numbering the tries lets only one of several sent at once be the first.
        number = practice.snapshot.live("exercise")[exercise.id].key
        record_answer(
            store,
            student=practice.person.acting_id,
            exercise=exercise.id,
            score=score,
            response=text,
            kind=kind,
            key=f"{_SOURCE}{number}:{tries + 1}",
        )
    return Marked(text, score, kind)


def is_blank(response: Response) -> bool:
    return not response.strip() if isinstance(response, str) else all(map(is_blank, response))


def placed(snapshot: Snapshot) -> dict[str, str]:
    """Each question's section: where the book has it, or else where it is linked."""
    printed = {(p.owner, p.aliases[0]): p.id for p in snapshot.live("section").values()}
    found = {}
    for name, part in snapshot.live("exercise").items():
        exercise, links = snapshot.exercises[name], snapshot.links.get(name, ())
        linked = next((k.section for k in links[:1] if k.status != "not-in-book"), "")
        section = printed.get((snapshot.origins[part.owner].book, exercise.section), linked)
        if section and exercise.points:
            found[name] = section
    return found
