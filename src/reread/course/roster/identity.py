"""Tell which of the course's students a file means. A shared name alone never joins two."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

from reread.content import Student
from reread.course.outcome import some
from reread.errors import InputError
from reread.formats.io.ids import Ids
from reread.messages import Message
from reread.store.codec import storable
from reread.store.people import Person, folded


@dataclass
class Match:
    """A file's student. `id` is the one to store under, and `person` is None for a newcomer."""

    id: str
    person: Person | None
    facts: list[tuple[str, str]]
    merges: list[Person] = field(default_factory=list)

    @property
    def is_news(self) -> bool:
        if self.person is None or self.merges:
            return True
        p = self.person
        known = {"name": [p.name], "class": p.groups, "email": [p.email]}
        return any(
            folded(value) not in map(folded, known.get(kind, [p.id, p.email, *p.aliases]))
            for kind, value in self.facts
        )


class Proposal(NamedTuple):
    """Two students who may be one. `sure` is false where either could also be someone else."""

    keep: Person
    other: Person
    why: str
    sure: bool


def match_students(
    known: Sequence[Person], given: Sequence[Student], group: str = "", *, roster: bool = False
) -> list[Match]:
    """Match students by id, e-mail address or a declared alias.

    The ids in a `roster` become the students' own.
    """
    called: dict[str, list[Person]] = {}
    for one in known:
        for name in {folded(name) for name in (one.id, one.email, *one.aliases) if name}:
            called.setdefault(name, []).append(one)
    ids = Ids(name for person in known for name in person.members)
    in_file = {student.id for student in given}
    claims = Counter(n for s in given for n in {*map(folded, (s.id, s.email, *s.aliases))})
    namesakes = _namesakes(called, given, group, roster)
    matches = []
    for student in given:
        own_group = storable(group or student.group)

        def holders(name: str, student: Student = student, group: str = own_group) -> list[Person]:
            return [
                person
                for person in called.get(folded(name), ())
                if not _is_another(person, student, group, name)
                and (name != student.id or (person, student) not in namesakes)
                and (student.id in (person.id, *person.aliases) or person.id not in in_file)
            ]

        found = holders(student.id)
        free = [p for p in found if p.id == student.id or p.id not in in_file]
        by_id = _best(free or found, student, own_group)
        others = (n for n in (student.email, *student.aliases) if n and claims[folded(n)] == 1)
        by_alias = [own[0] for own in map(holders, others) if len(own) == 1]
        by_alias = [person for person in dict.fromkeys(by_alias) if person != by_id]
        person = by_id or (by_alias[0] if len(by_alias) == 1 and not roster else None)
        name = storable(student.id)
        if person:
            name = name if name in person.members else person.id
        else:
            mark = own_group or storable(student.email or student.name)
            name = ids.claim(f"{name} ({mark})" if name in ids and mark else name)
        said = [("id", student.id), ("name", student.name), ("email", student.email)]
        said += [("class", own_group), *(("alias", alias) for alias in student.aliases)]
        facts = [(kind, storable(value)) for kind, value in said if value]
        matches.append(Match(name, person, facts, by_alias if roster else []))
    return matches


def _namesakes(
    called: Mapping[str, list[Person]], given: Sequence[Student], group: str, roster: bool
) -> set[tuple[Person, Student]]:
    """Find pairs who share a name but are two children, where one side states no class.

    The share of classmates that the file and the course have in common decides.
    """
    classes: dict[str, list[Student]] = {}
    for student in given:
        classes.setdefault(group or student.group, []).append(student)
    found: set[tuple[Person, Student]] = set()
    for stated, members in classes.items():
        pairs = [(p, s) for s in members for p in called.get(folded(s.id), ())]
        doubtful = [
            (person, student)
            for person, student in pairs
            if _is_a_name(student.id) and not (person.email and student.email)
            if not (stated and person.groups)
        ]
        if not doubtful:
            continue
        shared = len({student for _, student in pairs})
        homes = {person.groups for person, _ in doubtful}
        peers = {p for persons in called.values() for p in persons if p.groups in homes}
        smaller = min(len(members), len(peers))
        if stated and (2 * shared <= smaller or (shared == 1 and not roster)):
            found.update(doubtful)
        elif not stated and 5 * shared <= smaller:
            raise InputError(
                Message(
                    "The course already has {ids}, but nearly all others in this file are new, "
                    "so it may be another class with the same name in it.",
                    ids=some([student.id for _, student in doubtful]),
                ).with_hint("Say which class the file is for with --class NAME.", "class")
            )
    return found


def _is_another(person: Person, student: Student, group: str, shared: str) -> bool:
    """Whether two who share a name, number or address are still two children."""
    names = _name_words(person.name), _name_words(student.name)
    elsewhere = bool(group and person.groups) and folded(group) not in map(folded, person.groups)
    if all(names) and not (names[0] <= names[1] or names[1] <= names[0]):
        # Siblings share an address, and each class may number its students from 1.
        return elsewhere or shared != student.id or not names[0] & names[1]
    if not _is_a_name(shared):
        return False
    if person.email and student.email:
        return folded(person.email) != folded(student.email)
    return elsewhere


def _best(found: list[Person], student: Student, group: str) -> Person | None:
    if group:
        found = [p for p in found if folded(group) in map(folded, p.groups)] or found
    found = [p for p in found if student.id in (p.id, *p.aliases)] or found
    if len(found) > 1:
        raise InputError(
            Message(
                "{name!r} could be {ids}. Say which class the file is for, or give each "
                "student's id in the file.",
                name=student.id,
                ids=some([person.id for person in found]),
            ).with_hint("Give the class with --class.", "class")
        )
    return found[0] if found else None


def _is_a_name(written: str) -> bool:
    return not re.search(r"[\d@]", written)


def _name_words(name: str) -> frozenset[str]:
    return frozenset(re.findall(r"[^\W\d_]+", folded(name)))


def proposals(known: Iterable[Person]) -> list[Proposal]:
    """Find pairs who share a name, in any order of its words or in an e-mail address."""
    sharing: dict[object, list[Person]] = {}
    for person in known:
        written = [person.name, person.id, person.email, *person.aliases]
        names = {_name_words(w.partition("@")[0]) for w in written if "@" in w or _is_a_name(w)}
        handles = {folded(w).partition("@")[0] for w in (person.id, person.email) if w}
        for mark in {*(name for name in names if len(name) > 1), *handles, folded(person.name)}:
            if mark:
                sharing.setdefault(mark, []).append(person)
    pairs = {
        (one, other): None
        for alike in sharing.values()
        if len(alike) <= 10
        for one, other in combinations(alike, 2)
    }
    times = Counter(person for pair in pairs for person in pair)
    found = []
    for pair in pairs:
        keep, other = sorted(pair, key=lambda p: (_is_a_name(p.id), "@" in p.id))
        if keep.email and other.email and folded(keep.email) != folded(other.email):
            continue
        apart = keep.groups and other.groups and not set(keep.groups) & set(other.groups)
        two_ids = not (_is_a_name(other.id) or "@" in other.id) or other.id.startswith(keep.id)
        why = Message("alike in name or address")
        if apart:
            why = Message("alike, but in different classes")
        sure = not apart and not two_ids and times[keep] == times[other] == 1
        found.append(Proposal(keep, other, why, sure))
    return found


def merge_note(known: Sequence[Person], matches: Iterable[Match]) -> list[str]:
    """Return a note if the file's newcomers may already be students of the course."""
    matches = list(matches)
    merged = {person for match in matches for person in match.merges}
    new = {
        Person(0, m.id, said.get("name", ""), said.get("email", ""))
        for m in matches
        if m.person is None
        for said in [dict(m.facts)]
    }
    found = proposals([*(p for p in known if p not in merged), *new]) if new and known else []
    pairs = [new & {proposal.keep, proposal.other} for proposal in found]
    names = sorted({person.id for pair in pairs if len(pair) == 1 for person in pair})
    if not names:
        return []
    note = Message("{names} may be in the course already.", names=some(names))
    return [note.with_hint("See `reread students matches COURSE`.")]
