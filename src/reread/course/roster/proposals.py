"""Find pairs of a course's students who may be one child."""

from collections import Counter
from collections.abc import Iterable
from itertools import combinations
from typing import NamedTuple

from reread.course.roster.likeness import is_a_name, is_counted, likenesses, loose_id
from reread.messages import Message
from reread.store.people import Person, folded

_MOST_ALIKE = 10  # a name that more students share says nothing


class Proposal(NamedTuple):
    """Two students who may be one. `sure` is false where either could also be someone else."""

    keep: Person
    other: Person
    why: str
    sure: bool

    @property
    def are_apart(self) -> bool:
        """Whether they are in different classes."""
        return _are_apart(self.keep, self.other)


def proposals(known: Iterable[Person]) -> list[Proposal]:
    """Find pairs who share a name, the start of an address, or an id but for leading zeros."""
    sharing: dict[object, list[Person]] = {}
    for person in known:
        for mark in _marks(person):
            sharing.setdefault(mark, []).append(person)
    pairs = {
        (one, other): None
        for alike in sharing.values()
        if len(alike) <= _MOST_ALIKE
        for one, other in combinations(alike, 2)
    }
    times = Counter(person for pair in pairs for person in pair)
    found = []
    for pair in pairs:
        keep, other = sorted(pair, key=lambda p: (is_a_name(p.id), "@" in p.id))
        if keep.email and other.email and folded(keep.email) != folded(other.email):
            continue
        apart = _are_apart(keep, other)
        if apart and is_counted(keep.id) and loose_id(keep.id) == loose_id(other.id):
            continue  # each class has its own number 1
        two_ids = not (is_a_name(other.id) or "@" in other.id) or other.id.startswith(keep.id)
        two_spellings = is_a_name(keep.id) and len(keep.id.split()) == 1
        why = Message("alike in name or address")
        if apart:
            why = Message("alike, but in different classes")
        elif loose_id(keep.id) == loose_id(other.id):
            why = Message("alike in id")
        sure = not (apart or two_ids or two_spellings) and times[keep] == times[other] == 1
        found.append(Proposal(keep, other, why, sure))
    return found


def _are_apart(one: Person, other: Person) -> bool:
    return bool(one.groups and other.groups) and set(one.groups).isdisjoint(other.groups)


def _marks(person: Person) -> set[object]:
    names = likenesses(person.name, person.id, person.email, *person.aliases)
    handles = {loose_id(name.partition("@")[0]) for name in (person.id, person.email) if name}
    return {*names, *handles}
