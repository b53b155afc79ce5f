"""Open a database of courses for the teacher who serves it, and give out ways to sign in."""

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path

from reread import accounts
from reread.store import Database, Store, open_database, people


@dataclass(frozen=True)
class Host:
    """An open database, with the keys of its teacher and of the course that was named, if any."""

    database: Database
    teacher: int
    course: int | None

    def sign_in_link(self, origin: str) -> str:
        """Make a link that signs the teacher in once, to the server at `origin`."""
        secret = accounts.new_link(self.database, self.teacher)
        return f"{origin.rstrip('/')}/sign-in?link={secret}"

    def sign_out_everywhere(self) -> None:
        accounts.revoke(self.database, teacher=self.teacher, kind="session")

    def new_token(self, label: str) -> str:
        """Make an API token for the named course, or else for all of the teacher's."""
        return accounts.issue(
            self.database, "token", teacher=self.teacher, course=self.course, label=label
        )

    def sample_student_link(self, origin: str) -> tuple[str, str] | None:
        """Return the name of the student with the most gaps, and a link to what they see."""
        from reread.course.mastery.standing import gaps

        store = Store.find(self.database)
        gap_counts = Counter(row.student for row in gaps(store) if row.status == "gap")
        person = max(people.everyone(store), key=lambda each: gap_counts[each.id], default=None)
        if person is None:
            return None
        secret = accounts.issue(self.database, "frame", student=person.key, course=store.course)
        return person.label, f"{origin}/-/{secret}/"


@contextmanager
def open_host(target: str | None, teacher: str, course: str | None) -> Iterator[Host]:
    """Open a file or URL, or by default the user's own courses, and add the teacher if new."""
    create = target is None or "://" in target
    with closing(open_database(target or _default_file(), create=create)) as database:
        key = None if course is None else Store.find(database, course).course
        yield Host(database, accounts.welcome_teacher(database, teacher, key), key)


def _default_file() -> Path:
    folder = Path(os.environ.get("REREAD_DATA") or user_data_path("reread", appauthor=False))
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder / "courses.reread"
