"""What Reread asks of a learning platform."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, Protocol

from reread.content import Results, Student
from reread.progress import Progress

if TYPE_CHECKING:
    from reread.sources.site import Site


class RemoteCourse(NamedTuple):
    """A course on the site, under the site's own id."""

    id: str
    name: str
    short_name: str = ""


@dataclass(frozen=True, slots=True)
class Fetched:
    """What one fetch found.

    `results` has an item for each quiz with attempts that may have changed. Its `exercises`
    describe the questions, and `images` holds the files that their HTML names.

    `seen` is handed to the next fetch, once this one is stored. It holds hashes, and no names.
    """

    students: Sequence[Student] = ()
    results: Sequence[Results] = ()
    seen: Mapping[str, str] = field(default_factory=dict)
    notes: Sequence[str] = ()


class Source(Protocol):
    """One teacher's access to one site. It only reads, and raises `SourceError`."""

    def __init__(self, site: "Site", token: str) -> None: ...

    @staticmethod
    def locate(url: str) -> tuple[str, str]:
        """Split the address of any of the site's pages into the site's, and a course's id or ""."""

    @staticmethod
    def sign_in(site: "Site", username: str, password: str) -> str:
        """Exchange a password for a token."""

    @staticmethod
    def token_in(pasted: str) -> str:
        """Take the token out of what a teacher has pasted, which may be the token itself."""

    def courses(self) -> list[RemoteCourse]:
        """List the courses that the token's owner teaches."""

    def fetch(self, course: str, seen: Mapping[str, str], progress: Progress) -> Fetched:
        """Read the class list, and the attempts that may differ from those `seen` last time."""


def user_alias(site: str, user: object) -> str:
    """The alias of a site's user, by which a fetch and an LTI launch know the same student."""
    return f"{site.partition('://')[2].rstrip('/')}/user/{user}"
