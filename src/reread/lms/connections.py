"""What a teacher manages on a course's LMS page: the LMSs, their connected courses and scores."""

from typing import NamedTuple

from reread.errors import NotFoundError
from reread.formats.io.saving import Record
from reread.lms import scores
from reread.messages import Message
from reread.store import Database, Store, lms, lms_scores
from reread.store.lms import Context, Platform


class Connections(NamedTuple):
    """Every LMS by its key, their courses that are connected to this one, and its scores."""

    platforms: dict[int, Platform]
    contexts: list[Context]
    scores: list[Record]

    @property
    def failed(self) -> list[Record]:
        return [row for row in self.scores if row["status"] == "failed"]


def of_course(store: Store) -> Connections:
    return Connections(
        {platform.key: platform for platform in lms.find_platforms(store.database)},
        lms.find_contexts(store.database, course=store.course),
        scores.report(store),
    )


def own_platform(database: Database, teacher: int, key: int) -> Platform:
    """Find an LMS that this teacher added, since nobody else may change it."""
    for platform in lms.find_platforms(database, teacher=teacher):
        if platform.key == key:
            return platform
    raise NotFoundError(Message("You have added no such LMS."))


def connected_context(store: Store, key: int) -> Context:
    """Find an LMS's course among those that are connected to this course."""
    for context in lms.find_contexts(store.database, course=store.course):
        if context.key == key:
            return context
    raise NotFoundError(Message("No such course of an LMS is connected."))


def count_waiting(store: Store, context: Context) -> int:
    """Count the scores that one of an LMS's courses has yet to get."""
    return sum(scores.is_waiting(store, row) for row in lms_scores.listed(store, context.key))


def disconnect(store: Store, key: int) -> None:
    """Disconnect one of an LMS's courses from this course."""
    lms.disconnect(store.database, connected_context(store, key))


def retry_scores(store: Store) -> None:
    """Make all of the course's scores due, so that the server sends them at its next look."""
    lms_scores.hurry(store)
