"""Tell which of the course's students a file means. What is not certain is left as a doubt."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from reread.content import Student
from reread.course.outcome import some
from reread.course.roster.evidence import (
    Classmates,
    Lead,
    Verdict,
    class_sizes,
    place_among,
    same_address,
)
from reread.course.roster.likeness import is_a_name, is_counted, likenesses, loose_id, name_words
from reread.formats.io.ids import Ids
from reread.messages import Message
from reread.store.codec import storable
from reread.store.people import Person, folded


class Doubt(NamedTuple):
    """The stored students who a file's student may be, each as they are without any merge."""

    candidates: tuple[Person, ...]
    likely: bool = False
    """Whether the student is more likely the one candidate than a newcomer."""


@dataclass
class Match:
    """A file's student. `id` is the one to store under, and `person` is None for a newcomer.

    A student with a `doubt` is a newcomer unless someone says otherwise.
    """

    id: str
    person: Person | None
    facts: list[tuple[str, str]]
    merges: list[Person] = field(default_factory=list)
    doubt: Doubt | None = None
    returning: int = 0
    """The key that the newcomer had before an undo hid them, or 0."""

    @property
    def is_news(self) -> bool:
        if self.person is None or self.merges:
            return True
        [own] = (record for record in self.person.records if record.id == self.id)
        known = {"name": [own.name], "class": own.groups, "email": [own.email]}
        return any(
            folded(value) not in map(folded, known.get(kind, [own.id, own.email, *own.aliases]))
            for kind, value in self.facts
        )


def match_students(
    known: Sequence[Person],
    given: Sequence[Student],
    group: str = "",
    *,
    roster: bool = False,
    said: Mapping[str, Person] | None = None,
    undone: Sequence[Person] = (),
    only_in_class: bool = False,
) -> list[Match]:
    """Match a file's students by id, e-mail address or a declared alias, and note each doubt.

    The ids in a `roster` become the students' own. `said` has the stored student whom the teacher
    has named for some of the file's ids. `undone` are the students whom an undo has hidden. With
    `only_in_class`, nobody outside the class `group` is matched.
    """
    rows = [_Row(student.id, _as_listed(student, group)) for student in given]
    candidates = [p for p in known if not only_in_class or place_among(group, p.groups) == "here"]
    matcher = _Matcher(candidates, rows, roster)
    matcher.settle(said or {})
    owners = {record.id: person for person in known for record in person.records}
    ids, hidden = Ids(owners), {record.id: record for record in undone}
    return [_match(row, owners, ids, hidden, roster) for row in rows]


def merge_note(matches: Iterable[Match]) -> list[str]:
    """Return a note on the doubtful newcomers, for a source that has nobody to ask."""
    names = sorted(match.id for match in matches if match.doubt and not match.person)
    if not names:
        return []
    note = Message("{names} may be in the course already.", names=some(names))
    return [note.with_hint("See `reread students matches COURSE`.")]


@dataclass
class _Row:
    """One of the file's students, while they are being matched."""

    written: str
    student: Student
    leads: list[Lead] = field(default_factory=list)
    record: Person | None = None
    merges: list[Person] = field(default_factory=list)
    doubt: Doubt | None = None


def _as_listed(student: Student, group: str) -> Student:
    """A file with two classes writes "1 (7B)" for the student whose id in 7B is 1."""
    name = student.id.removesuffix(f" ({student.group})") if student.group else student.id
    return replace(student, id=storable(name), group=storable(group or student.group))


class _Matcher:
    """Gives each row its stored student or its doubt. No stored student goes to two children."""

    def __init__(self, known: Sequence[Person], rows: Sequence[_Row], roster: bool) -> None:
        self._rows, self._roster = rows, roster
        self._records = [record for person in known for record in person.records]
        self._owner = {record.id: person.key for person in known for record in person.records}
        self._by_mark: dict[str, list[Person]] = {}
        for record in self._records:
            for mark in {loose_id(name) for name in (record.id, record.email, *record.aliases)}:
                self._by_mark.setdefault(mark, []).append(record)
        classes: dict[str, list[list[Lead]]] = {}
        for row in rows:
            row.leads = self._leads(row.student, row.student.id)
            classes.setdefault(row.student.group, []).append(row.leads)
        sizes = class_sizes(self._records)
        self._classes = {name: Classmates(own, sizes, roster) for name, own in classes.items()}
        # Only the course's own exports have the ids that it made up, and so they use its ids.
        self._has_our_ids = any(
            lead.record.id == lead.mark and lead.listed < 0 for row in rows for lead in row.leads
        )
        self._taken: set[str] = set()

    def settle(self, said: Mapping[str, Person]) -> None:
        for row in self._rows:
            if row.written in said:
                row.record = said[row.written]
        self._taken = {record.id for record in said.values()}
        rest = [row for row in self._rows if row.written not in said]
        self._by_id(rest)
        self._by_other_marks(rest)
        if unsure := [r for r in rest if not r.doubt and (not r.record or is_a_name(r.student.id))]:
            self._by_likeness(unsure)

    def _leads(self, student: Student, mark: str) -> list[Lead]:
        records = self._by_mark.get(loose_id(mark), ()) if mark else ()
        return [Lead.between(student, mark, record) for record in records]

    def _verdict(self, lead: Lead) -> Verdict:
        if self._has_our_ids and lead.record.id == lead.mark and lead.agrees is not False:
            return Verdict.CERTAIN if lead.place != "elsewhere" else Verdict.ANOTHER
        return self._classes[lead.student.group].verdict(lead)

    def _certain(self, leads: Iterable[Lead]) -> list[Lead]:
        """The certain leads that no better one puts in the shade, with one for each student."""
        found = [
            lead
            for lead in leads
            if lead.record.id not in self._taken and self._verdict(lead) is Verdict.CERTAIN
        ]
        if len(found) < 2:
            return found
        home = self._classes[found[0].student.group].home
        preferences: list[Callable[[Lead], object]] = [
            lambda lead: self._has_our_ids and lead.record.id == lead.mark,
            lambda lead: lead.agrees,
            lambda lead: lead.place == "here",
            lambda lead: lead.listed >= 0,
            lambda lead: lead.mark in lead.record.identifiers,
            lambda lead: place_among(home, lead.record.groups) == "here",
        ]
        for is_better in preferences:
            found = [lead for lead in found if is_better(lead)] or found
        if all(lead.place == "here" and is_counted(lead.mark) for lead in found):
            return [max(found, key=lambda lead: lead.listed)]  # the class was numbered anew
        found.sort(key=lambda lead: lead.record.id == lead.mark)
        return list({self._owner[lead.record.id]: lead for lead in found}.values())

    def _by_id(self, rows: Sequence[_Row]) -> None:
        found = [self._certain(row.leads) for row in rows]
        claims: dict[tuple[str, str], list[Lead]] = {}
        for lead in (leads[0] for leads in found if len(leads) == 1):
            claims.setdefault((lead.record.id, loose_id(lead.mark)), []).append(lead)
        for row, leads in zip(rows, found, strict=True):
            for lead in leads if len(leads) == 1 else ():
                rivals = [o for o in claims[lead.record.id, loose_id(lead.mark)] if o is not lead]
                if all(_strength(lead) > _strength(rival) for rival in rivals):
                    row.record = lead.record
                    self._taken.add(lead.record.id)
        for row in (row for row, leads in zip(rows, found, strict=True) if len(leads) > 1):
            free = tuple(lead.record for lead in self._certain(row.leads))
            if len(free) == 1:  # the others have rows of their own
                [row.record] = free
                self._taken.add(row.record.id)
            elif free:
                row.doubt = Doubt(free)

    def _by_other_marks(self, rows: Sequence[_Row]) -> None:
        """An address or alias counts if it fits one student in the file and one in the course."""
        uses = Counter(mark for row in self._rows for mark in {*map(folded, _marks(row.student))})
        for row in (row for row in rows if self._roster or not row.record):
            found: dict[int, Person] = {}
            for mark in _marks(row.student)[1:]:
                leads = self._certain(self._leads(row.student, mark))
                if len(leads) == 1 and (uses[folded(mark)] == 1 or leads[0].agrees):
                    found[self._owner[leads[0].record.id]] = leads[0].record
            if self._roster:
                own = self._owner[row.record.id] if row.record else None
                row.merges = [record for owner, record in found.items() if owner != own]
            elif len(found) == 1:
                [row.record], row.doubt = found.values(), None
            self._taken.update(record.id for record in found.values())

    def _by_likeness(self, rows: Sequence[_Row]) -> None:
        """Propose the stored students who are alike in name, and else those who have the id."""
        by_name: dict[frozenset[str], list[Person]] = {}
        for record in (record for record in self._records if record.id not in self._taken):
            for name in likenesses(record.name, record.id, record.email, *record.aliases):
                by_name.setdefault(name, []).append(record)
        rows = [row for row in rows if not row.merges]
        alike = [self._alike(row, by_name) for row in rows]
        are_most = 2 * sum(map(bool, alike)) > len(rows)
        proposed: set[str] = set()
        for row, records in zip(rows, alike, strict=True):
            if row.record:
                self._doubt_namesakes(row, row.record, records)
            elif records and (are_most or not self._classes[row.student.group].are_others):
                two_ids = _has_own_id(row.student.id) and _has_own_id(records[0].id)
                is_new_id = two_ids and not (are_most and len(rows) > 1)
                is_chance = any(self._verdict(lead) is Verdict.UNLIKELY for lead in row.leads)
                likely = not (is_new_id or (is_chance and not two_ids))
                row.doubt = Doubt(tuple(records), likely)
                proposed.update(record.id for record in records)
        for row in (row for row in rows if not (row.record or row.doubt)):
            leads = [
                lead
                for lead in row.leads
                if lead.record.id not in self._taken and lead.record.id not in proposed
                if self._verdict(lead) is not Verdict.ANOTHER
            ]
            if leads:
                records = list({self._owner[o.record.id]: o.record for o in leads}.values())
                row.doubt = Doubt(tuple(records), self._verdict(leads[0]) is not Verdict.UNLIKELY)

    def _alike(self, row: _Row, by_name: Mapping[frozenset[str], list[Person]]) -> list[Person]:
        student = row.student
        group = student.group or self._classes[""].home
        others = {o.record.id for o in row.leads if self._verdict(o) is Verdict.ANOTHER}
        found: dict[int, Person] = {}
        for name in sorted(likenesses(student.name, *_marks(student)), key=sorted):
            for record in by_name.get(name, ()):
                two_addresses = student.email and record.email and not same_address(student, record)
                two_ids = all(_has_own_id(n) and not is_counted(n) for n in (student.id, record.id))
                is_away = place_among(group, record.groups) == "elsewhere"
                if not (two_addresses or two_ids or is_away or record.id in others):
                    found.setdefault(self._owner[record.id], record)
        return list(found.values())

    def _doubt_namesakes(self, row: _Row, record: Person, alike: Sequence[Person]) -> None:
        """One row with a name that two classmates have could be either's."""
        name = folded(row.student.id)
        namesakes = [
            other
            for other in alike
            if name == folded(other.name) and self._owner[other.id] != self._owner[record.id]
            if record.id != row.student.id or other.id.startswith(record.id)
            if place_among("".join(record.groups[:1]), other.groups) != "elsewhere"
            if bool(record.groups) == bool(other.groups)
        ]
        if namesakes and not (self._has_our_ids or same_address(row.student, record)):
            row.record, row.doubt = None, Doubt((record, *namesakes))


def _marks(student: Student) -> list[str]:
    return [mark for mark in (student.id, student.email, *student.aliases) if mark]


def _strength(lead: Lead) -> tuple[bool, ...]:
    return bool(lead.agrees), lead.place == "here", lead.mark in lead.record.identifiers


def _has_own_id(written: str) -> bool:
    return not is_a_name(written) and "@" not in written


def _match(
    row: _Row, owners: Mapping[str, Person], ids: Ids, undone: Mapping[str, Person], roster: bool
) -> Match:
    student, record = row.student, row.record
    said = [("id", student.id), ("name", student.name), ("email", student.email)]
    said += [("class", student.group), *(("alias", alias) for alias in student.aliases)]
    facts = [(kind, storable(value)) for kind, value in said if value]
    merges = [owners[other.id] for other in row.merges]
    if record:
        facts = [fact for fact in facts if roster or not _is_outdated(fact, record)]
        facts = [fact for fact in facts if not _is_a_namesakes_id(fact, record)]
        return Match(record.id, owners[record.id], facts, merges)
    name = storable(row.written)
    if name in ids and (mark := student.group or student.email or student.name):
        name = f"{student.id} ({storable(mark)})"
    name = ids.claim(name)
    earlier = undone.get(name)
    returning = earlier.key if earlier and _is_back(student, earlier) else 0
    return Match(name, None, facts, merges, row.doubt, returning)


def _is_outdated(fact: tuple[str, str], record: Person) -> bool:
    """An old file of results brings back no former name, and no class that the student has left."""
    kind, value = fact
    if kind == "name":
        return value in record.names and value != record.name
    was_in = (group for _, group in record.listings)
    return kind == "class" and value not in record.groups and value in was_in


def _is_a_namesakes_id(fact: tuple[str, str], record: Person) -> bool:
    """Whether an id is `Ann` for `Ann-2` or the reverse, which holds for one sheet's rows alone."""
    kind, value = fact
    names = {re.sub(r"-\d+$", "", name) for name in (value, record.id)}
    return kind == "id" and value != record.id and len(names) == 1 and is_a_name(names.pop())


def _is_back(student: Student, record: Person) -> bool:
    """Whether a newcomer is beyond doubt the child who had their id before an undo."""
    lead = Lead.between(student, student.id, record)
    if lead.agrees is False or record.keys != (record.key,):
        return False
    if lead.agrees and len(name_words(student.name)) > 1:
        return True
    if lead.place != "unstated":
        return lead.place == "here"
    return len(name_words(student.id)) > 1 if is_a_name(student.id) else not is_counted(student.id)
