"""What a course remembers between fetches. It holds hashes and keys, and no student's name."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from reread.content import Student
from reread.course.outcome import Count
from reread.sources import Fetched
from reread.store import Store, imports, people
from reread.store.codec import digest

_OVERRULING = Count.CHANGED_ANSWERS, Count.WITHDRAWN_ANSWERS


@dataclass(frozen=True)
class Memory:
    """`seen` is the source's, and holds while the `imports` with these numbers stand.

    `class_list` is a hash of the last one. `students` has the key that each fetched student has in
    the course, by a hash of their alias on the site.
    """

    seen: dict[str, str] = field(default_factory=dict)
    imports: tuple[int, ...] = ()
    class_list: str = ""
    students: dict[str, int] = field(default_factory=dict)

    def still_true(self, store: Store) -> "Memory":
        """Forget what was seen if an import has been undone since, or a file has changed marks."""
        standing = [entry for entry in imports.listed(store) if entry.state == "published"]
        known = set(self.imports)
        is_overruled = any(
            entry.kind == "results" and any(entry.counts.get(count) for count in _OVERRULING)
            for entry in standing
            if entry.number not in known
        )
        if is_overruled or not known <= {entry.number for entry in standing}:
            return Memory(students=self.students)
        return self

    def without_erased(self, store: Store, fetched: Fetched) -> Fetched:
        """Leave out the students who were erased here, and whom the site still lists."""
        stored = {key for p in (*people.everyone(store), *people.undone(store)) for key in p.keys}
        gone = {mark for mark, key in self.students.items() if key not in stored}
        erased = {student.id for student in fetched.students if _mark(student) in gone}
        if not erased:
            return fetched
        results = [
            replace(
                own,
                students=tuple(student for student in own.students if student.id not in erased),
                answers=[answer for answer in own.answers if answer.student not in erased],
                unmarked=[answer for answer in own.unmarked if answer.student not in erased],
                missing=[place for place in own.missing if place.answer.student not in erased],
            )
            for own in fetched.results
        ]
        students = [student for student in fetched.students if student.id not in erased]
        return replace(fetched, students=students, results=results)

    def after(self, store: Store, fetched: Fetched) -> "Memory":
        """Give the memory for a fetch that has just been stored."""
        keys = {
            digest(name): person.key
            for person in people.everyone(store)
            for record in person.records
            for name in (record.id, *record.aliases)
        }
        marks = (_mark(student) for student in fetched.students)
        return Memory(
            dict(fetched.seen),
            tuple(entry.number for entry in imports.listed(store) if entry.state == "published"),
            class_list_digest(fetched.students),
            self.students | {mark: keys[mark] for mark in marks if mark in keys},
        )


def class_list_digest(students: Iterable[Student]) -> str:
    return digest(repr(sorted(map(repr, students))))


def _mark(student: Student) -> str:
    """A source gives its own alias for a student last."""
    return digest((student.id, *student.aliases)[-1])
