"""Weigh what an id says about who a file's student is.

An id is certain only within its source. An address holds everywhere, a number holds in its class,
and a name holds among the same classmates. Names and addresses can confirm or contradict it.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal

from reread.content import Student
from reread.course.roster.likeness import (
    is_a_name,
    is_counted,
    is_plain_number,
    loose_id,
    name_words,
    names_agree,
)
from reread.store.people import Person, folded

Place = Literal["here", "elsewhere", "unstated"]


class Verdict(Enum):
    CERTAIN = auto()
    LIKELY = auto()
    UNLIKELY = auto()
    ANOTHER = auto()


@dataclass(frozen=True, slots=True)
class Lead:
    """A stored student who goes by an id or address that a file gives one of its students."""

    student: Student
    mark: str
    record: Person
    agrees: bool | None
    """Whether their names, or else their addresses, agree. None if they can't be compared."""
    place: Place
    """Whether the stored student has this id in the class that the file states."""
    listed: int
    """How late a source listed the stored student under this id, or -1 if none has."""

    @classmethod
    def between(cls, student: Student, mark: str, record: Person) -> "Lead":
        wanted = loose_id(mark)
        listings = {
            folded(group): order
            for (name, group), order in record.listings.items()
            if loose_id(name) == wanted
        }
        classes = set(map(folded, record.groups))
        if is_counted(mark):
            classes = listings.keys() - {""} or classes
        else:
            classes |= listings.keys() - {""}
        place = place_among(student.group, classes)
        listed = listings.get(folded(student.group), max(listings.values(), default=-1))
        return cls(student, mark, record, _agreement(student, mark, record), place, listed)

    @property
    def is_exact(self) -> bool:
        return folded(self.mark) in map(folded, self.record.identifiers)

    @property
    def shares_address(self) -> bool:
        return same_address(self.student, self.record)


def place_among(group: str, classes: Iterable[str]) -> Place:
    """Where a stored student who is in `classes` stands to a file for the class `group`."""
    names = set(map(folded, classes))
    if not (group and names):
        return "unstated"
    return "here" if folded(group) in names else "elsewhere"


def _agreement(student: Student, mark: str, record: Person) -> bool | None:
    known = {names_agree(student.name, name) for name in record.names} - {None}
    is_own_name = is_a_name(mark) and name_words(mark) == name_words(student.name or mark)
    if known and not is_own_name:
        return any(known)
    if student.email and record.email and "@" not in mark:
        return folded(student.email) in map(folded, record.identifiers)
    return None


class Classmates:
    """What the rows of one class in a file say, taken together, about each single row."""

    def __init__(self, rows: Sequence[Sequence[Lead]], sizes: Counter[str], roster: bool) -> None:
        """`rows` has each row's leads, and `sizes` each stored class's size, with "" for none."""
        self._roster = roster
        agreeing = sum(any(lead.agrees for lead in leads) for leads in rows)
        disagreeing = sum(
            any(lead.agrees is False for lead in leads) and not any(lead.agrees for lead in leads)
            for leads in rows
        )
        self.are_others = disagreeing > max(agreeing, 1)
        """Whether the stored students with these ids mostly have other names."""
        self._agreeing = agreeing
        self._shared = sum(map(bool, rows))
        peers = {name for leads in rows for lead in leads for name in _classes(lead.record)}
        self._smaller = min(len(rows), sum(sizes[name] for name in peers))
        away = [[lead for lead in leads if lead.place == "elsewhere"] for leads in rows]
        others = {name for leads in away for lead in leads for name in _classes(lead.record)}
        smallest = min([len(rows), *(sizes[name] for name in others)])
        self._are_numbered_alike = 2 * sum(map(bool, away)) > smallest
        self.home = _home(rows)
        """The one class that most rows point to, or ""."""

    def verdict(self, lead: Lead) -> Verdict:
        if is_a_name(lead.mark):
            return self._by_name(lead)
        if lead.agrees is False:
            return self._under_another_name(lead)
        if lead.agrees:
            is_chance = self.are_others and is_counted(lead.mark) and lead.place != "here"
            return Verdict.UNLIKELY if is_chance and not lead.shares_address else Verdict.CERTAIN
        verdict = self._by_id_alone(lead)
        return Verdict.LIKELY if verdict is Verdict.CERTAIN and not lead.is_exact else verdict

    def _by_name(self, lead: Lead) -> Verdict:
        if lead.agrees is False:
            return Verdict.ANOTHER if lead.place == "elsewhere" else self._named_otherwise(lead)
        if lead.agrees or lead.place == "here":
            return Verdict.CERTAIN
        if lead.place == "elsewhere":
            return Verdict.ANOTHER
        if lead.mark != lead.student.id or lead.listed < 0:  # a class list has declared this alias
            return Verdict.CERTAIN
        if not lead.student.group:
            return Verdict.UNLIKELY if 2 * self._shared < self._smaller else Verdict.CERTAIN
        are_few = 2 * self._shared <= self._smaller or (self._shared == 1 and not self._roster)
        return Verdict.ANOTHER if are_few else Verdict.CERTAIN

    @staticmethod
    def _named_otherwise(lead: Lead) -> Verdict:
        """Namesakes with two addresses are two, while a login may have got a new name."""
        has_two_addresses = lead.student.email and lead.record.email and not lead.shares_address
        return Verdict.ANOTHER if has_two_addresses else Verdict.LIKELY

    def _under_another_name(self, lead: Lead) -> Verdict:
        """A child may change their name, and a number or a parent's address may change hands."""
        is_away = lead.place == "elsewhere" or (
            lead.place == "unstated"
            and is_counted(lead.mark)
            and (self.are_others or place_among(self.home, lead.record.groups) == "elsewhere")
        )
        if lead.shares_address and "@" not in lead.mark:
            return Verdict.LIKELY
        if is_away:
            return Verdict.ANOTHER
        shares_a_word = name_words(lead.student.name) & name_words(lead.record.name)
        is_renamed = shares_a_word or (self._agreeing and not is_counted(lead.mark))
        return Verdict.LIKELY if is_renamed else Verdict.UNLIKELY

    def _by_id_alone(self, lead: Lead) -> Verdict:
        if "@" in lead.mark or lead.place == "here":
            return Verdict.CERTAIN
        if lead.place == "elsewhere":
            if is_counted(lead.mark) and self._are_numbered_alike:
                return Verdict.ANOTHER
            has_moved = place_among(lead.student.group, lead.record.groups) == "here"
            return Verdict.CERTAIN if has_moved else Verdict.LIKELY
        names_a_class = lead.student.group and not self._roster
        return Verdict.LIKELY if names_a_class and is_plain_number(lead.mark) else Verdict.CERTAIN


def class_sizes(records: Iterable[Person]) -> Counter[str]:
    return Counter(name for record in records for name in _classes(record))


def _classes(record: Person) -> list[str]:
    return [folded(name) for name in record.groups] or [""]


def _home(rows: Sequence[Sequence[Lead]]) -> str:
    """Bare numbers cast no vote: a larger class has every number of a smaller one."""
    votes: Counter[str] = Counter()
    for leads in rows:
        telling = [
            lead for lead in leads if lead.agrees or (lead.agrees is None and is_a_name(lead.mark))
        ]
        if len(telling) == 1:
            votes.update(_classes(telling[0].record))
    return next((name for name, count in votes.most_common(1) if 2 * count > len(rows)), "")


def same_address(student: Student, record: Person) -> bool:
    return bool(student.email) and folded(student.email) == folded(record.email)
