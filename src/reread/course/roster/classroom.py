"""A course's students: add, merge, split and move them."""

from collections.abc import Sequence

from reread.content import Student
from reread.course.arguments import student_id, texts
from reread.course.derive.rebuild import refit
from reread.course.outcome import Count, Outcome, some
from reread.course.roster.proposals import Proposal, proposals
from reread.errors import InputError
from reread.messages import Message
from reread.store import Store, people
from reread.store.codec import storable
from reread.store.people import FactKind, Person


def put_students(store: Store, students: Sequence[Student]) -> Outcome:
    """Add or change students by ids that the caller vouches for. No address or name finds one."""
    outcome = Outcome("students")
    if len({student.id for student in students}) < len(students):
        raise InputError(Message("Two of these students have the same id. Give each their own."))
    with store.changing():
        known = [people.with_id(store, student.id) for student in students]
        with store.database.writing() as connection:
            for student, person in zip(students, known, strict=True):
                name = storable(student.id)
                records = [own for own in person.records if own.id == name] if person else []
                said = _changed_facts(student, records[0] if records else Person(0, ""))
                if person and not said:
                    outcome.counts[Count.KNOWN_STUDENTS] += 1
                    continue
                outcome.counts[Count.CHANGED_STUDENTS if person else Count.NEW_STUDENTS] += 1
                key = people.reserve(store, connection, [name])[name]
                people.tell(connection, key, [("id", name), *said])
                outcome.changes = True
    return outcome


def _changed_facts(student: Student, person: Person) -> list[tuple[FactKind, str]]:
    said: list[tuple[FactKind, str]] = []
    if student.name != person.name:
        said.append(("name", student.name))
    if student.email != person.email:
        said.append(("email", student.email))
    if student.group and student.group not in person.groups:
        said.append(("class", student.group))
    said += [("left-class", group) for group in person.groups if group != student.group]
    return said


def proposed_merges(store: Store) -> list[Proposal]:
    """List the pairs of students who may be one person."""
    return proposals(people.everyone(store))


def merge_students(store: Store, *groups: Sequence[str | int]) -> list[Person]:
    """Make each group of ids one student, who goes by its first."""
    named = [texts(group, "each student's ids") for group in groups]
    with store.changing():
        found = [[people.require(store, name) for name in group] for group in named]
        listed = [person.key for group in found for person in group]
        if len(set(listed)) < len(listed) or any(len(group) < 2 for group in found):
            raise InputError(Message("Name two or more students who aren't one already."))
        with store.database.writing() as connection:
            for keep, *others in found:
                people.merge(connection, keep.key, [other.key for other in others])
        refit(store)
    return [people.require(store, group[0].id) for group in found]


def split_student(store: Store, name: str | int) -> Person:
    """Give a merged id its own student again, with the work that came under it."""
    name = student_id(name)
    with store.changing():
        if not people.split(store, name):
            person = people.require(store, name)
            merged = [member for member in person.members if member != person.id]
            if merged:
                raise InputError(
                    Message(
                        "Name an id that was merged into {student!r}: {ids}.",
                        student=person.id,
                        ids=some(merged),
                    )
                )
            raise InputError(
                Message(
                    "{name!r} was never merged. If two children's results came under this one "
                    "name, undo those imports, and add each class's file with its class.",
                    name=name,
                ).with_hint("Give it with --class.")
            )
        refit(store)
    return people.require(store, name)


def move_student(store: Store, name: str | int, groups: str | Sequence[str]) -> Person:
    """Put a student in this class, or in these classes, and in no others."""
    wanted = [group.strip() for group in texts(groups, "the classes") if group.strip()]
    with store.changing():
        person = people.require(store, student_id(name))
        with store.database.writing() as connection:
            for record in person.records:
                # Merged students keep those of their own classes that are still wanted.
                said: list[tuple[FactKind, str]] = [
                    ("left-class", group) for group in record.groups if group not in wanted
                ]
                if record.key == person.acting_key:
                    said += [("class", group) for group in wanted if group not in person.groups]
                if said:  # leaving no class ends the last listing, whose id holds in no new class
                    people.tell(connection, record.key, [("left-class", ""), *said])
    return people.require(store, person.id)
