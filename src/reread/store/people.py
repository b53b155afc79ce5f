"""Students. A merged one keeps their own rows and points at another, so it can be split off."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from sqlalchemy import Connection, bindparam, func, or_, select

from reread.errors import InputError
from reread.messages import Message
from reread.store.codec import storable
from reread.store.schema import student_facts as facts
from reread.store.schema import students
from reread.store.store import Store, published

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

    def key_for(self, name: str) -> int:
        """Work is kept under the id that it came with, so that a split gives it back."""
        return self.keys[self.members.index(name)] if name in self.members else self.key

    @property
    def label(self) -> str:
        return self.name or self.id


class Told(Protocol):
    """What a file says of a student, as pairs of a fact's kind and its value."""

    id: str
    facts: list[tuple[str, str]]


_ROOT = func.coalesce(students.c.merged_into, students.c.key)
_IN_COURSE = students.c.course == bindparam("course")
_FACTS = (
    select(_ROOT.label("root"), students.c.key, students.c.id, facts.c.kind, facts.c.value)
    .join_from(students, facts, facts.c.student == students.c.key)
    .where(published(facts))
    .order_by(facts.c.key)
)
_WITH_ID = select(_ROOT).where(_IN_COURSE, students.c.id == bindparam("id")).correlate(None)
_ONE = _FACTS.where(
    or_(
        students.c.key == _WITH_ID.scalar_subquery(),
        students.c.merged_into == _WITH_ID.scalar_subquery(),
    )
)


def folded(name: str) -> str:
    """Normalise a name or address, so that all ways of typing it compare equal."""
    return " ".join(unicodedata.normalize("NFKC", storable(name)).casefold().split())


def find(store: Store, name: str) -> Person | None:
    """The student with this id, or the only one with this e-mail address or alias."""
    rows = store.database.rows(_ONE, course=store.course, id=storable(name))
    found = _people(rows) or _called(store, name, ("email", "alias"))
    return found[0] if len(found) == 1 else None


def require(store: Store, name: str) -> Person:
    """As `find`, and by name too, for a teacher who asks about a student."""
    if person := find(store, name):
        return person
    found = _called(store, name, ("id", "name", "email", "alias"))
    if len(found) > 1:
        ids = ", ".join(repr(person.id) for person in found)
        raise InputError(
            Message(
                "Several students are called {name!r}. Give one of their ids: {ids}.",
                name=name,
                ids=ids,
            )
        )
    if not found:
        raise InputError(
            Message("The course has no student {name!r}.", name=name).with_hint(
                "`reread students list COURSE` shows them."
            )
        )
    return found[0]


def everyone(store: Store, group: str | None = None) -> list[Person]:
    """The students of the course or of one class, in the order in which they came."""
    with store.database.connection() as connection:
        found = _people(connection.execute(_FACTS.where(_IN_COURSE), {"course": store.course}))
    if group is None:
        return found
    members = [p for p in found if folded(group) in map(folded, p.groups)]
    if not members:
        classes = ", ".join(sorted({name for person in found for name in person.groups}))
        problem = Message("The course has no class {group!r}.", group=group)
        if not classes:
            raise InputError(problem.with_hint("Leave out --class."))
        raise InputError(
            Message.joined([problem, Message("Choose one of: {known}.", known=classes)])
        )
    return members


def enrol(store: Store, name: str) -> Person:
    """The student that `find` gives, added first if there is none."""
    if person := find(store, name):
        return person
    name = storable(name)
    with store.database.writing() as connection:
        tell(connection, reserve(store, connection, [name])[name], [("id", name)])
    return require(store, name)


def add(store: Store, told: Sequence[Told]) -> list[int]:
    """Each one's key. They come from no import, and so outlast any undo."""
    with store.database.writing() as connection:
        keys = [reserve(store, connection, [one.id])[one.id] for one in told]
        for key, one in zip(keys, told, strict=True):
            tell(connection, key, one.facts)
    return keys


def reserve(store: Store, connection: Connection, ids: Sequence[str]) -> dict[str, int]:
    """A key for each id. A student stays out of sight until a fact about them counts."""
    rows = [{"course": store.course, "id": name} for name in ids]
    connection.execute(store.database.insert_new(students), rows)
    query = select(students.c.id, students.c.key).where(_IN_COURSE, students.c.id.in_(ids))
    return dict(connection.execute(query, {"course": store.course}).all())


def merge(connection: Connection, keep: int, others: Sequence[int]) -> None:
    moved = or_(students.c.key.in_(others), students.c.merged_into.in_(others))
    connection.execute(students.update().where(moved).values(merged_into=keep))


def tell(connection: Connection, student: int, said: Iterable[tuple[str, str]]) -> None:
    """Add facts that come from no import, and so outlast any undo."""
    rows = [
        {"student": student, "kind": kind, "value": storable(value), "folded": folded(value)}
        for kind, value in said
    ]
    connection.execute(facts.insert(), rows)


def split(store: Store, name: str) -> bool:
    """Make the merged student with this id their own again. False if there is none."""
    this = students.update().where(
        students.c.course == store.course,
        students.c.id == name,
        students.c.merged_into.is_not(None),
    )
    with store.database.writing() as connection:
        return bool(connection.execute(this.values(merged_into=None)).rowcount)


def _called(store: Store, name: str, kinds: Sequence[FactKind]) -> list[Person]:
    query = (
        select(_ROOT)
        .join_from(students, facts, facts.c.student == students.c.key)
        .where(
            _IN_COURSE, facts.c.folded == folded(name), facts.c.kind.in_(kinds), published(facts)
        )
    )
    with store.database.connection() as connection:
        roots = list(connection.scalars(query, {"course": store.course}))
        family = or_(students.c.key.in_(roots), students.c.merged_into.in_(roots))
        return _people(connection.execute(_FACTS.where(family))) if roots else []


def _people(rows: Iterable[Any]) -> list[Person]:
    by_root: dict[int, list[Any]] = {}
    for row in rows:
        by_root.setdefault(row.root, []).append(row)
    return [_person(root, by_root[root]) for root in sorted(by_root)]


def _person(root: int, rows: list[Any]) -> Person:
    classes = {row.value: row.kind == "class" for row in rows if row.kind.endswith("class")}
    rows.sort(key=lambda row: row.key == root)  # their own facts, and the latest, win
    name = rows[-1].id
    said: dict[str, list[str]] = {"name": [""], "email": [""], "alias": [], "id": []}
    for row in rows:
        said.get(row.kind, []).append(row.value)
    aliases = [*(row.id for row in rows), *said["id"], *said["alias"], *said["email"][1:]]
    return Person(
        root,
        name,
        said["name"][-1],
        said["email"][-1],
        tuple(group for group, is_in in classes.items() if is_in),
        tuple(a for a in dict.fromkeys(aliases) if a not in ("", name, said["email"][-1])),
        tuple(dict.fromkeys(row.key for row in rows)),
        tuple(dict.fromkeys(row.id for row in rows)),
    )
