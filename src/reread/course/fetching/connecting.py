"""Sign in to a learning platform, choose the course there, and keep or drop that connection."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime

from reread.errors import InputError
from reread.messages import Message
from reread.sources import RemoteCourse, Source, source_named
from reread.store import Store, connections
from reread.store.codec import from_micros, storable
from reread.store.connections import StoredConnection


@dataclass(frozen=True, slots=True)
class Connection:
    """Where a course's results come from.

    `course` is None until it is chosen. `fetched` is the time of the last fetch, in UTC.
    """

    kind: str
    site: str
    course: RemoteCourse | None
    fetched: datetime | None


@dataclass(frozen=True, slots=True)
class SignedIn:
    """Access that the site has accepted. `named` is the id of the course in the typed address."""

    kind: str
    site: str
    public_only: bool
    courses: Sequence[RemoteCourse]
    named: str
    sealed_token: bytes = field(repr=False)


def connect(
    store: Store,
    url: str,
    *,
    token: str = "",
    username: str = "",
    password: str = "",
    course: str | int = "",
    kind: str = "moodle",
    public_only: bool = False,
) -> Connection:
    """Connect to a course on a site, with a token or with a user name and a password.

    `course` is its id or name. It is not needed if `url` is the course's page, or if the teacher
    has only one. With `public_only`, a site on this machine or a private network is refused.
    """
    signed_in = sign_in(
        url, token=token, username=username, password=password, kind=kind, public_only=public_only
    )
    chosen = likely_course(store, signed_in, str(course))
    return keep(store, signed_in, chosen or course_named(signed_in.courses, ""))


def sign_in(
    url: str,
    *,
    token: str = "",
    username: str = "",
    password: str = "",
    kind: str = "moodle",
    public_only: bool = False,
) -> SignedIn:
    """Check the access with the site, and list the teacher's courses. Nothing is stored."""
    from reread.course.fetching import tokens
    from reread.sources.site import Site, checked_address

    source = source_named(kind)
    token = source.token_in(token.strip())
    address, named = source.locate(str(checked_address(url)))
    if not (token or (username.strip() and password)):
        raise InputError(Message("Give your user name and password, or a token."))
    if not (token.isascii() and token.isprintable()) or " " in token:
        raise InputError(Message("That is no token. Copy it again, with nothing around it."))
    with Site(address, public_only=public_only) as site:
        token = token or source.sign_in(site, username.strip(), password)
        courses = source(site, token).courses()
    if not courses:
        raise InputError(
            Message(
                "This account teaches no course on {site}. Sign in as one of the course's "
                "teachers.",
                site=site.address,
            )
        )
    sealed = tokens.seal(site.address, token)
    return SignedIn(kind, site.address, public_only, courses, named, sealed)


def likely_course(store: Store, signed_in: SignedIn, wanted: str = "") -> RemoteCourse | None:
    """The course that is `wanted`, in the address, connected already or the only one, if any."""
    if wanted := wanted or signed_in.named:
        return course_named(signed_in.courses, wanted)
    earlier = connections.find(store)
    if earlier and earlier.site == signed_in.site and earlier.remote_id:
        return next((own for own in signed_in.courses if own.id == earlier.remote_id), None)
    return signed_in.courses[0] if len(signed_in.courses) == 1 else None


def course_named(courses: Sequence[RemoteCourse], wanted: str) -> RemoteCourse:
    """Find a course by its id, its short name or its name."""
    wanted = wanted.strip().casefold()
    for names in zip(*((own.id, own.short_name, own.name) for own in courses), strict=True):
        found = [own for own, name in zip(courses, names, strict=True) if name.casefold() == wanted]
        if wanted and len(found) == 1:
            return found[0]
    problem = Message(
        "Choose one of the courses that you teach there: {courses}.",
        courses=", ".join(f"{own.name} ({own.id})" for own in courses),
    )
    raise InputError(problem.with_hint("Give its number or name with --lms-course."))


def keep(store: Store, signed_in: SignedIn, course: RemoteCourse | None) -> Connection:
    """Store the connection. With no `course`, `choose_course` completes it later."""
    stored = StoredConnection(
        signed_in.kind, signed_in.site, signed_in.public_only, "", "", signed_in.sealed_token
    )
    return _put(store, stored, course)


def remote_courses(store: Store) -> list[RemoteCourse]:
    """Ask the connected site for the teacher's courses."""
    with opened(required(store)) as source:
        return source.courses()


def choose_course(store: Store, course: str) -> Connection:
    """Choose the course on the connected site, by its id or name."""
    return _put(store, required(store), course_named(remote_courses(store), course))


def connection(store: Store) -> Connection | None:
    """Say which site and course this course is connected to, if any."""
    stored = connections.find(store)
    return _shown(stored) if stored else None


def disconnect(store: Store) -> bool:
    """Forget the site and its token, and keep what was fetched. False if there was none."""
    return connections.delete(store)


def required(store: Store) -> StoredConnection:
    if stored := connections.find(store):
        return stored
    problem = Message("This course is not connected to a site yet.")
    raise InputError(problem.with_hint("Run `reread connect COURSE URL` first."))


@contextmanager
def opened(stored: StoredConnection) -> Iterator[Source]:
    from reread.course.fetching import tokens
    from reread.sources.site import Site

    token = tokens.unseal(stored.site, stored.sealed_token)
    with Site(stored.site, public_only=stored.public_only) as site:
        yield source_named(stored.kind)(site, token)


def _put(store: Store, stored: StoredConnection, course: RemoteCourse | None) -> Connection:
    """A new token for the same course keeps what is known of the last fetch."""
    remote_id, name = (course.id, storable(course.name)) if course else ("", "")
    stored = replace(stored, remote_id=remote_id, remote_name=name, fetched=None, seen="")
    earlier = connections.find(store)
    if earlier and (earlier.site, earlier.remote_id) == (stored.site, remote_id):
        stored = replace(stored, fetched=earlier.fetched, seen=earlier.seen)
    connections.put(store, stored)
    return _shown(stored)


def _shown(stored: StoredConnection) -> Connection:
    course = RemoteCourse(stored.remote_id, stored.remote_name) if stored.remote_id else None
    fetched = from_micros(stored.fetched) if stored.fetched else None
    return Connection(stored.kind, stored.site, course, fetched)
