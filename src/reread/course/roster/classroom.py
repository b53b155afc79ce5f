"""A course's students: add, merge, split, move and erase them."""

from collections.abc import Sequence

from reread import jobs
from reread.content import Student
from reread.course.derive.rebuild import refit
from reread.course.outcome import Outcome, some
from reread.course.roster.identity import Proposal, proposals
from reread.errors import InputError
from reread.messages import Message
from reread.store import Store, people, personal
from reread.store.codec import storable
from reread.store.imports import sweep
from reread.store.people import FactKind, Person
from reread.store.upgrade import backups


def put_students(store: Store, students: Sequence[Student]) -> Outcome:
    """Add or change students by ids that the caller vouches for, so nobody is matched by name."""
    outcome = Outcome("students")
    if len({student.id for student in students}) < len(students):
        raise InputError(Message("Two of these students have the same id. Give each their own."))
    with store.changing():
        known = [people.find(store, student.id) for student in students]
        with store.database.writing() as connection:
            for student, person in zip(students, known, strict=True):
                said = _changed_facts(student, person or Person(0, ""))
                state = "new" if person is None else "changed" if said else "known"
                outcome.counts[f"{state} students"] += 1
                if state != "known":
                    name = person.id if person else storable(student.id)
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
    said += [("left-class", group) for group in person.groups if group != student.group]
    if student.group and student.group not in person.groups:
        said.append(("class", student.group))
    return said


def proposed_merges(store: Store) -> list[Proposal]:
    """List the pairs of students who may be one person."""
    return proposals(people.everyone(store))


def merge_students(store: Store, *groups: Sequence[str]) -> list[Person]:
    """Make each group of ids one student, who goes by its first."""
    with store.changing():
        found = [[people.require(store, name) for name in group] for group in groups]
        listed = [person.key for group in found for person in group]
        if len(set(listed)) < len(listed) or any(len(group) < 2 for group in found):
            raise InputError(Message("Name two or more students who aren't one already."))
        with store.database.writing() as connection:
            for keep, *others in found:
                people.merge(connection, keep.key, [other.key for other in others])
        refit(store)
    return [people.require(store, group[0].id) for group in found]


def split_student(store: Store, name: str) -> Person:
    """Give a merged id its own student again, with the work that came under it."""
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


def move_student(store: Store, name: str, groups: Sequence[str]) -> Person:
    """Put a student in these classes and no others."""
    with store.changing():
        person = people.require(store, name)
        said: list[tuple[FactKind, str]] = [("id", person.id)]
        said += [("left-class", group) for group in person.groups]
        said += [("class", group) for group in groups]
        with store.database.writing() as connection:
            people.tell(connection, person.key, said)
    return people.require(store, person.id)


def erase_student(store: Store, name: str, *, group: str | None = None) -> Outcome:
    """Delete all that is stored about a student, also from undone imports, for good.

    Where namesakes share `name`, `group` must say which: a mistake can't be taken back.
    """
    with store.changing():
        sweep(store)
        hidden = personal.hidden(store, [name])
        called = [
            person
            for person in people.everyone(store, group)
            if people.folded(name) in map(people.folded, _names(person))
        ]
        exact = [person for person in called if person.id == name]
        if exact and (group is not None or not exact[0].groups):
            called = exact
        if len(called) > 1:
            raise InputError(
                Message(
                    "{name!r} could be {ids}. Give the id, and the student's class.",
                    name=name,
                    ids=some([person.id for person in called]),
                ).with_hint("Give the class with --class.", "class")
            )
        if not called and not hidden:
            raise InputError(
                Message("There is no student {name!r}.", name=name).with_hint(
                    "See `reread students list COURSE`."
                )
            )
        return _erase(store, name, called, hidden)


def erase_person(store: Store, person: Person) -> Outcome:
    """Erase a student whom the caller has already identified, as `erase_student` does."""
    with store.changing():
        sweep(store)
        return _erase(store, person.id, [people.require(store, person.id)], [])


def _erase(store: Store, name: str, called: Sequence[Person], hidden: list[Person]) -> Outcome:
    for person in called:
        hidden += personal.hidden(store, _names(person))
    for job in jobs.listed(store.database, course=store.course):
        if job.state != "running":  # a waiting upload or export may name the student
            jobs.discard(store.database, job)
    personal.erase(store, [key for person in (*called, *hidden) for key in person.keys])
    refit(store)
    unwiped = personal.scrub(store)
    outcome = Outcome(name, changes=True)
    outcome.counts["erased students"] = 1
    outcome.notes.append(
        Message("Exports and reports made earlier still name them: make those again.")
    )
    if unwiped:
        outcome.notes.append(
            Message(
                "The rows are deleted, but large or busy tables hold their bytes until the "
                "space is used again. To wipe them at a quiet time, run: {statement}",
                statement=f"VACUUM FULL {', '.join(unwiped)}",
            )
        )
    if copies := backups(store.database):
        outcome.notes.append(
            Message(
                "Backups from upgrades still hold them. Delete {files}.", files=", ".join(copies)
            )
        )
    return outcome


def _names(person: Person) -> list[str]:
    return [name for name in (person.id, person.name, person.email, *person.aliases) if name]
