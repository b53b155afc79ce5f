"""Exchange class lists and scores with a course's LMS when a teacher asks for it."""

from collections import Counter
from collections.abc import Iterator

from reread.course.outcome import Outcome
from reread.errors import InputError
from reread.lms import roster, scores
from reread.messages import Message
from reread.store import Store, lms, lms_scores


def fetch_rosters(store: Store) -> Iterator[Outcome]:
    """Add the students of each LMS course that is connected to this course."""
    contexts = lms.find_contexts(store.database, course=store.course)
    if not contexts:
        problem = Message("No LMS is connected.")
        raise InputError(problem.with_hint("Run `reread serve`, and open the LMS page."))
    for context in contexts:
        yield roster.fetch(store, context)


def send_scores(store: Store) -> Counter[str]:
    """Send every score that the LMS lacks, without waiting for its next retry."""
    lms_scores.hurry(store)
    return scores.send_due(store.database, lambda _: store, store.course)
