"""The course as it would be after the files that are planned so far. Nothing here is stored."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from reread.course.importing.statements import Extras
from reread.course.outcome import Outcome
from reread.course.roster.identity import Match
from reread.store import Snapshot, Store, decisions, imports, people, quizzes, work
from reread.store.decisions import Decision
from reread.store.draft import Draft
from reread.store.people import Person
from reread.store.work import Row


@dataclass
class Change:
    """All that one file would write. A key below zero stands for a student who is not stored."""

    outcome: Outcome
    draft: Draft
    students: list[tuple[Match, Person]] = field(default_factory=list)
    """What the file says of each student, and that student with it."""
    answers: list[list[Row]] = field(default_factory=list)
    """The rows to add, in a list for each of `students`."""
    repeats: list[int] = field(default_factory=list)
    """The keys of the stored answers that the file also holds."""
    marks: dict[int, float] = field(default_factory=dict)
    """By their keys, the stored answers that a changed key marks otherwise."""
    bank: int = 0
    """The key of the bank that a file of questions adds or updates."""
    extras: Extras | None = None
    decisions: list[Decision] = field(default_factory=list)


class Stage:
    """A planner reads the course through this, and gives a `Change`, which `apply` lays on top."""

    def __init__(self, store: Store, content: Snapshot) -> None:
        self.store = store
        self.content = content
        self.batch = -1
        """Stands for the import of the file being planned, in its rows."""
        self.banks: list[int] = []
        """The keys of the banks that came with the files being planned."""
        self.readings: set[tuple[str, str]] = set()
        """The student's id and the source's id of each reading that is planned."""
        self._rows: dict[int, list[Row]] = {}
        self._marks: dict[int, float] = {}
        self._stored: dict[tuple[int, ...], tuple[list[Row], list[Any]]] = {}
        self._last_new_key = 0

    @cached_property
    def people(self) -> list[Person]:
        """The course's students, and those whom the planned files add."""
        return people.everyone(self.store)

    @cached_property
    def import_names(self) -> dict[int | None, str]:
        """The name of each import by its key. It stands for a quiz that has no name."""
        return imports.names(self.store)

    @cached_property
    def quiz_names(self) -> list[str]:
        """The names of the stored quizzes, whoever sat them."""
        return quizzes.names(self.store)

    def names_of(self, rows: Iterable[Row]) -> set[str]:
        """The names of the quizzes and files that some stored answers came in."""
        sources = {(row.quiz, self.import_names.get(row.batch, "")) for row in rows}
        return {name for names in sources for name in names if name}

    @staticmethod
    def last_import(rows: Iterable[Row]) -> int | None:
        """The key of the latest import that some answers came in. A planned one is below zero."""
        keys = {row.batch for row in rows if row.batch}
        return max(keys, key=lambda key: (key < 0, abs(key)), default=None)

    def recall(self, subject: str) -> dict[str, str]:
        """What the teacher has answered about a subject, by option."""
        return decisions.about(self.store, subject)

    def newcomer(self, name: str) -> Person:
        """A student who gets a real key when the plan is committed."""
        self._last_new_key -= 1
        return Person(self._last_new_key, name, keys=(self._last_new_key,), members=(name,))

    def work_of(self, persons: Sequence[Person]) -> list[tuple[list[Row], list[Any]]]:
        """Each one's answers, superseded ones too, and readings. A planned row has the key 0."""
        unread = {p.keys: p for p in persons if p.keys not in self._stored and max(p.keys) > 0}
        for person, rows, read in work.rows_of(self.store, list(unread.values())):
            self._stored[person.keys] = rows, read
        found = []
        for person in persons:
            rows, read = self._stored.get(person.keys, ([], []))
            planned = [row for key in person.keys for row in self._rows.get(key, ())]
            found.append((self._marked_again(rows) + planned, read))
        return found

    def apply(self, change: Change) -> None:
        """Let the files that follow see a change."""
        if change.draft.parts:
            last = max(self.content.last_key, *change.draft.parts)
            self.content = replace(change.draft.snapshot(), last_key=last)
        if change.students:
            self.people = _replaced(self.people, (person for _, person in change.students))
        for rows in change.answers:
            for row in rows:
                self._rows.setdefault(row.student, []).append(row)
        if change.answers:
            self.import_names[self.batch] = change.outcome.name
        if change.extras:
            self.readings.update((n, str(row["source_id"])) for n, row in change.extras.readings)
        self._marks |= change.marks
        self.batch -= 1

    def _marked_again(self, rows: list[Row]) -> list[Row]:
        if not (marks := self._marks):
            return rows
        return [r._replace(score=marks[r.key]) if r.key in marks else r for r in rows]


def _replaced(known: Sequence[Person], changed: Iterable[Person]) -> list[Person]:
    """The list of students with some changed or added, less those that were merged into them."""
    by_key = {person.key: person for person in known}
    for person in changed:
        for key in person.keys:
            if key != person.key:
                by_key.pop(key, None)
        by_key[person.key] = person
    return list(by_key.values())
