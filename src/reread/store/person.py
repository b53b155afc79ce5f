"""A student as a value, put together from the facts that are stored about them."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from reread.store.codec import storable

FactKind = Literal["id", "name", "email", "class", "left-class", "alias"]


@dataclass(frozen=True, slots=True)
class Person:
    """A student as the course knows them. `keys` has their own and those merged into them."""

    key: int
    id: str
    name: str = ""
    email: str = ""
    groups: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    keys: tuple[int, ...] = ()
    members: tuple[str, ...] = ()
    """The id that goes with each of `keys`."""
    names: tuple[str, ...] = field(default=(), compare=False, repr=False)
    """Every name that they have had."""
    listings: Mapping[tuple[str, str], int] = field(default_factory=dict, compare=False, repr=False)
    """Each id that a source gave them, with the class that it named, and a count that is higher
    for a later listing."""
    merged: tuple["Person", ...] = field(default=(), compare=False, repr=False)
    """Each of `keys` as the student who they would be alone. Empty if nobody was merged."""
    found_as: str = field(default="", compare=False, repr=False)
    """The one of `members` by whose id, address or card they were found, if that is known."""

    def key_for(self, name: str) -> int:
        """Work is kept under the id that it came with, so that a split gives it back."""
        return self.keys[self.members.index(name)] if name in self.members else self.key

    @property
    def acting_id(self) -> str:
        """The id under which to keep what they do."""
        return self.found_as or self.id

    @property
    def acting_key(self) -> int:
        return self.key_for(self.acting_id)

    @property
    def records(self) -> tuple["Person", ...]:
        """The students who were merged into this one, or else this one alone."""
        return self.merged or (self,)

    @property
    def label(self) -> str:
        return self.name or self.id

    @property
    def identifiers(self) -> list[str]:
        """All that they go by: their id, name, address and aliases."""
        return [name for name in (self.id, self.name, self.email, *self.aliases) if name]

    def as_member(self, name: str) -> "Person":
        """The same student, whose work is to be kept under one of their `members`."""
        return replace(self, found_as=name) if self.merged else self


def folded(name: str) -> str:
    """Normalise a name or address, so that all ways of typing it compare equal."""
    return " ".join(unicodedata.normalize("NFKC", storable(name)).casefold().split())


def unaccented(name: str) -> str:
    """Fold a name and drop its accents. Two children's names may differ in no more than those."""
    letters = unicodedata.normalize("NFKD", folded(name))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def with_facts(record: Person, facts: Iterable[tuple[str, str, int]]) -> Person:
    """Lay facts over one unmerged student. Each has its kind, its value and its place in time.

    A source states an id first, and the class in which that id holds after it.
    """
    name, email, listings = record.name, record.email, dict(record.listings)
    groups, aliases = dict.fromkeys(record.groups), [*record.aliases, email]
    names, stated = dict.fromkeys(record.names), ""
    for kind, value, order in facts:
        if kind == "name":
            name, names[value] = value, None
        elif kind == "class":
            groups[value] = None
            if stated:
                listings.pop((stated, ""), None)
                listings[stated, value] = order
        elif kind == "left-class":
            groups.pop(value, None)
            stated = ""
        else:
            aliases.append(value)
            if kind == "email":
                email = value
            elif kind == "id":
                stated = value
                listings[value, ""] = order
    others = [alias for alias in dict.fromkeys(aliases) if alias not in ("", record.id, email)]
    return Person(
        record.key,
        record.id,
        name,
        email,
        tuple(groups),
        tuple(others),
        (record.key,),
        (record.id,),
        tuple(filter(None, names)),
        listings,
    )


def joined(root: Person, others: Sequence[Person]) -> Person:
    """Make one student of several unmerged ones. What is known of `root` comes first."""
    if not others:
        return root
    records = (*others, root)
    name = next((record.name for record in reversed(records) if record.name), "")
    email = next((record.email for record in reversed(records) if record.email), "")
    aliases = [alias for one in records for alias in (one.id, *one.aliases, one.email)]
    return Person(
        root.key,
        root.id,
        name,
        email,
        tuple(dict.fromkeys(group for record in (root, *others) for group in record.groups)),
        tuple(alias for alias in dict.fromkeys(aliases) if alias not in ("", root.id, email)),
        tuple(record.key for record in records),
        tuple(record.id for record in records),
        merged=records,
    )
