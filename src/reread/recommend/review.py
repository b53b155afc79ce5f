"""When a missed question comes back, by the Free Spaced Repetition Scheduler (FSRS).

The schedule is replayed from a student's answers with the package's published weights, so
nothing about it is stored.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from reread.content import Answer
from reread.students import counts

if TYPE_CHECKING:
    from fsrs import Scheduler

A_NIGHT = timedelta(hours=8)
"""The pause after which a try is on a later day, in whatever time zone the student lives."""

_LONG_AGO = datetime(2000, 1, 1)
_DAY = timedelta(days=1)


class Review(NamedTuple):
    """A question that was missed at some time, and when to ask it next."""

    exercise: str
    due: datetime


def schedule(answers: Iterable[Answer]) -> list[Review]:
    """List each question that a student has ever missed, the one that is due first leading."""
    reviews = [Review(name, _due(_first_of_each_day(own))) for name, own in missed(answers).items()]
    return sorted(reviews, key=lambda review: review.due)


def missed(answers: Iterable[Answer]) -> dict[str, list[Answer]]:
    """Return each question that lost marks, with the tries that count from its first miss on."""
    tries = defaultdict(list)
    for answer in filter(counts, answers):
        if answer.score < 1 or answer.exercise in tries:
            tries[answer.exercise].append(answer)
    return dict(tries)


def _first_of_each_day(answers: Sequence[Answer]) -> tuple[tuple[datetime, float], ...]:
    """A second try on one day shows no memory. An answer with no date is taken to be old."""
    kept: list[tuple[datetime, float]] = []
    for answer in answers:
        time = answer.time or (kept[-1][0] + _DAY if kept else _LONG_AGO)
        if not kept or time - kept[-1][0] >= A_NIGHT:
            kept.append((time, answer.score))
    return tuple(kept)


@lru_cache(maxsize=65_536)
def _due(tries: tuple[tuple[datetime, float], ...]) -> datetime:
    from fsrs import Card, Rating

    card, before = Card(card_id=0), None
    for time, score in tries:
        if before == _LONG_AGO:
            card.last_review = time.replace(tzinfo=UTC) - _DAY  # and not decades of remembering
        rating = Rating.Good if score >= 1 else Rating.Hard if score > 0.5 else Rating.Again
        card, _ = _scheduler().review_card(card, rating, time.replace(tzinfo=UTC))
        before = time
    # A question that is due in a day is due on the next morning, and not at the same hour.
    return card.due.replace(tzinfo=None) - _DAY + A_NIGHT


@cache
def _scheduler() -> "Scheduler":
    from fsrs import Scheduler

    return Scheduler(learning_steps=(), relearning_steps=(), enable_fuzzing=False)
