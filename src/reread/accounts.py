"""Who may sign in, and with what. Every secret is random, shown once and stored as its hash."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from secrets import choice, token_urlsafe

from reread.errors import InputError, NotFoundError, RereadError
from reread.messages import Message
from reread.store import Database, Store, people, secrets, teachers
from reread.store.codec import digest, from_micros, micros, now, storable
from reread.store.people import Person
from reread.store.secrets import Kind as Kind
from reread.store.secrets import Secret

LIFETIMES: dict[Kind, timedelta] = {
    "link": timedelta(hours=24),
    "session": timedelta(days=14),
    "frame": timedelta(hours=8),
}

OWNER = "teacher"
"""The teacher who signs in where none is named."""

_LETTERS = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"  # none that looks like another
_GROUP = 4  # a code is three groups; the first says whose it is, for counting guesses

_LONGEST_LABEL = 100

_GUESS_WINDOW = timedelta(minutes=10)
_TRIES_AT_A_CODE = 10
_TRIES_FROM_AN_ADDRESS = 20
_TRIES_AFTER_THAT = 3


class SignInError(InputError):
    """A code or link that opens nothing."""


class GuessingError(RereadError):
    """Too many wrong codes."""


@dataclass(frozen=True, slots=True)
class Account:
    """A teacher or a student who is signed in. `courses` has the names of theirs, by key."""

    secret: Secret
    courses: Mapping[int, str]
    person: Person | None = None

    @property
    def teacher(self) -> int | None:
        return self.secret.teacher

    @property
    def opens_every_course(self) -> bool:
        """False for a student, for a teacher who came from an LMS and for a course's own token."""
        return self.secret.course is None


@dataclass(frozen=True, slots=True)
class Token:
    """What is known of an API token. With no `course`, it opens all of its teacher's."""

    key: int
    label: str
    course: int | None
    made: datetime


def identify(database: Database, text: str, kind: Kind) -> Account | None:
    """Find the account that a secret opens, if it is of this kind and hasn't expired."""
    found = secrets.find(database, digest(text))
    if found is None or found[0].kind != kind:
        return None
    secret, student = found
    if secret.teacher is not None:
        taught = teachers.taught(database, secret.teacher)
        return Account(secret, {k: v for k, v in taught.items() if secret.course in (None, k)})
    assert secret.course is not None and student is not None
    person = people.with_id(Store(database, secret.course), student)  # an undo may hide them
    return Account(secret, {secret.course: ""}, person) if person else None


def identify_each(database: Database, given: Sequence[tuple[str, Kind]]) -> list[Account | None]:
    """Identify several secrets. A platform's requests all have the same, which is read once."""
    with database.one_connection():
        found = {pair: identify(database, *pair) for pair in dict.fromkeys(given)}
    return [found[pair] for pair in given]


def as_student(account: Account, store: Store, key: int) -> Account:
    """Give the account of one of a teacher's students, to show them what that student sees."""
    for person in people.everyone(store):
        if key in person.keys:
            secret = account.secret._replace(teacher=None, student=key, course=store.course)
            return Account(secret, {store.course: ""}, person)
    raise NotFoundError(Message("The course has no such student."))


def issue(
    database: Database,
    kind: Kind,
    *,
    teacher: int | None = None,
    student: int | None = None,
    course: int | None = None,
    label: str = "",
) -> str:
    """Issue a new session, frame or token. A student's needs their `course`.

    A frame's `label` is the origin of the one site that may show its pages in an iframe.
    """
    text = token_urlsafe(32)
    expires = now() + micros(LIFETIMES[kind]) if kind in LIFETIMES else None
    with database.writing() as connection:
        secrets.delete_expired(connection)
        secret = Secret(kind, teacher, student, course, storable(label), expires)
        secrets.add(connection, digest(text), secret)
    return text


def welcome_teacher(database: Database, name: str, course: int | None = None) -> int:
    """Enrol a teacher who can open the database itself, and let them teach `course`.

    Courses with no teacher go to `OWNER` alone, and only while nobody else shares the database.
    """
    teacher = teachers.enrol(database, name)
    is_alone = is_sole_owner(database, teacher)
    for key in [*(teachers.untaught(database) if is_alone else ()), *filter(None, [course])]:
        teachers.assign(database, teacher, key)
    return teacher


def is_sole_owner(database: Database, teacher: int) -> bool:
    """Tell whether a teacher is `OWNER`, and no named teacher shares the database."""
    return teachers.direct(database) == {OWNER: teacher}


def new_link(database: Database, teacher: int) -> str:
    """The secret of a one-time sign-in link. It replaces the teacher's unused ones."""
    revoke(database, teacher=teacher, kind="link")
    return issue(database, "link", teacher=teacher)


def new_codes(store: Store, persons: Iterable[Person]) -> dict[Person, str]:
    """A personal code for each. Their old one stops working, and they are signed out."""
    codes = {
        person: "-".join("".join(choice(_LETTERS) for _ in range(_GROUP)) for _ in range(3))
        for person in persons
    }
    with store.database.writing() as connection:
        for person, code in codes.items():
            for key in person.keys:
                secrets.delete(connection, student=key)
            secret = Secret("code", student=person.acting_key, course=store.course)
            secrets.add(connection, digest(_normalised(code)), secret)
    return codes


def without_a_code(store: Store, persons: Iterable[Person]) -> list[Person]:
    """Pick out the students who have no personal code."""
    codes = secrets.listed(store.database, kind="code", course=store.course)
    holders = {code.student for code in codes}
    return [person for person in persons if holders.isdisjoint(person.keys)]


def new_token(database: Database, account: Account, label: str, course: int | None) -> str:
    """Issue an API token for one of a teacher's courses, or for all of them."""
    if course is not None and course not in account.courses:
        raise NotFoundError(Message("You teach no such course."))
    label = label[:_LONGEST_LABEL]
    return issue(database, "token", teacher=account.teacher, course=course, label=label)


def tokens(database: Database, teacher: int) -> list[Token]:
    """List a teacher's API tokens, oldest first."""
    return [
        Token(secret.key, secret.label, secret.course, from_micros(secret.made))
        for secret in secrets.listed(database, kind="token", teacher=teacher)
    ]


def revoke_student(store: Store, person: Person) -> None:
    """End a student's code and sessions."""
    for key in person.keys:
        revoke(store.database, student=key)


def revoke(database: Database, **same: object) -> bool:
    """End the secrets whose fields are these, such as `teacher` and `key`. False if none."""
    assert any(same.get(owner) for owner in ("teacher", "student", "key"))
    with database.writing() as connection:
        return secrets.delete(connection, **same)


def sign_in_by_link(database: Database, link: str) -> str:
    """Use up a link, and give a session for it."""
    account = identify(database, link, "link")
    if account is None or not revoke(database, key=account.secret.key):
        raise SignInError(Message("This link has been used, or is too old."))
    return issue(database, "session", teacher=account.teacher)


def sign_in_by_code(database: Database, code: str, address: str) -> str:
    """Check a student's personal code, and give a session for it.

    Wrong guesses are counted against the code that they aim at, so that nobody can lock out a
    classroom that shares one address. An address that guesses much gets fewer tries at each.
    """
    code, since = _normalised(code), now() - micros(_GUESS_WINDOW)
    buckets = digest(f"code {code[:_GROUP]}"), digest(f"address {address}")
    at_code, from_address = (secrets.count_guesses(database, name, since) for name in buckets)
    suspect = from_address >= _TRIES_FROM_AN_ADDRESS
    if at_code < (_TRIES_AFTER_THAT if suspect else _TRIES_AT_A_CODE):
        if account := identify(database, code, "code"):
            secret = account.secret
            return issue(database, "session", student=secret.student, course=secret.course)
        secrets.note_guess(database, buckets, since)
        if not suspect:
            raise SignInError(
                Message("That code doesn't work. Check it, or ask your teacher for a new one.")
            )
    raise GuessingError(Message("Too many wrong codes. Check yours, or wait ten minutes."))


def holder_of(database: Database, code: str, teacher: Account | None) -> Account | None:
    """Find whose code this is, among the students of a teacher."""
    holder = identify(database, _normalised(code), "code")
    return holder if holder and teacher and holder.secret.course in teacher.courses else None


def _normalised(code: str) -> str:
    return re.sub("[^0-9A-Z]", "", code.upper())
