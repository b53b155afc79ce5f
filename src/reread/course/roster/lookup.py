"""Find a course's students: one by their id, or a class in the order of its list."""

from collections.abc import Sequence
from typing import NamedTuple

from reread.errors import NotFoundError
from reread.messages import Message
from reread.store import Store, people
from reread.store.people import Person
from reread.text.sorting import natural_key


class ClassList(NamedTuple):
    """The students of one class or of all, and the names of the course's classes."""

    persons: list[Person]
    group: str
    groups: list[str]


def class_list(store: Store, group: str = "") -> ClassList:
    """List the students of a class by name, or all of them if `group` is empty."""
    everyone = people.everyone(store)
    groups = sorted({name for person in everyone for name in person.groups})
    persons = [person for person in everyone if not group or group in person.groups]
    return ClassList(sorted(persons, key=name_order), group, groups)


def student_by_id(store: Store, name: str) -> Person:
    """Find a student by id, e-mail address or alias. A name that merely matches won't do."""
    if person := people.find(store, name):
        return person
    raise NotFoundError(Message("The course has no student {name!r}.", name=name))


def student_with_id(store: Store, name: str) -> Person:
    """Find a student by id alone, where taking another by their address would do harm."""
    if person := people.with_id(store, name):
        return person
    raise NotFoundError(Message("The course has no student {name!r}.", name=name))


def students_by_id(store: Store, names: Sequence[str] = ()) -> dict[str, Person]:
    """Find the students with these ids. With no ids, list all in the order in which they came."""
    if names:
        return {name: student_by_id(store, name) for name in names}
    return {person.id: person for person in people.everyone(store)}


def name_order(person: Person) -> list[str | int]:
    """Return the key that sorts students by name, with s2 before s10."""
    return natural_key(people.folded(person.label))
