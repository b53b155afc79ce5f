"""The ids of Moodle's answers, by which its reports and a fetch know the same answer.

An id is `owner/minute/slot`. The minute is the attempt's start on the teacher's clock, with a plus
sign for each earlier attempt that began in the same minute. In a report the owner is the student.
In a fetch it is the quiz and the attempt, which no report has.
"""

import re
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

FETCHED_PREFIX = "moodle-"
"""How the id of a question starts that was read from a review."""
VARIANTS_PREFIX = f"{FETCHED_PREFIX}variants-"
"""How the alias starts that the variants of such a question share, whatever their numbers."""

_ID = re.compile(
    r"(?:moodle:(?P<quiz>\w+):(?P<attempt>\d{1,18})|.*)"
    r"/(?P<minute>\d{4}-\d\d-\d\dT\d\d:\d\d)(?P<repeat>\+*)/(?P<slot>[^/]+)"
)


class SlotId(NamedTuple):
    """`quiz` and `attempt` are empty in the id of a report's answer."""

    quiz: str
    attempt: int
    minute: str
    repeat: int
    slot: str


def slot_id(owner: str, started: datetime, repeat: int, slot: str) -> str:
    return f"{owner}/{started:%Y-%m-%dT%H:%M}{'+' * repeat}/{slot.replace('/', '-')}"


def fetched_owner(quiz: str, attempt: int) -> str:
    return f"moodle:{quiz}:{attempt}"


@lru_cache(maxsize=50_000)
def parse(written: str) -> SlotId | None:
    """Take an answer's id apart, or give None if it is not Moodle's."""
    if not (found := _ID.fullmatch(written)):
        return None
    quiz, attempt, minute, repeat, slot = found.groups("")
    return SlotId(quiz, int(attempt or 0), minute, len(repeat), slot)
