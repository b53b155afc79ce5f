"""A trial's closing survey: two ratings and a comment for each student."""

from os import PathLike
from typing import NamedTuple

from reread.content import Student
from reread.formats.io.source import Source
from reread.formats.lists.students import Listed, listed
from reread.formats.tables.columns import PERSON_COLUMNS, Columns
from reread.formats.tables.notes import Notes
from reread.formats.tables.people import Register
from reread.formats.tables.values import points_of, says_no_mark
from reread.messages import Message

RATINGS = range(1, 6)

_COLUMNS = Columns(
    {
        **PERSON_COLUMNS.patterns,
        "useful": ("useful(ness)?|rating|nytta|nutzen|nützlich", ".*(howuseful|nytta|nützlich).*"),
        "read": ("read|läst|gelesen", ".*(didyouread|lästedu|gelesen).*"),
        "comment": ("comments?|kommentar(er|e)?",),
    },
    required="useful",
)


class Reply(NamedTuple):
    """How useful the reading lists were, and how much of them was read, from 1 to 5."""

    useful: int | None = None
    read: int | None = None
    comment: str = ""


def read_survey(path: str | PathLike[str] | Source) -> dict[Student, Reply]:
    """Read each student's reply. Of several, the last stands."""
    register, replies = Register(), {}
    for each in listed(path, _COLUMNS, Notes()):
        comment = each.row.at(each.places.get("comment"))
        reply = Reply(_rating(each, "useful"), _rating(each, "read"), comment)
        if any(reply):
            replies[register.enrol(each.student)] = reply
    return dict(zip(register.finish()[0], replies.values(), strict=True))


def _rating(each: Listed, column: str) -> int | None:
    text = each.row.at(each.places.get(column))
    if says_no_mark(text):
        return None
    rating, most = points_of(text) or (0, None)
    if rating not in RATINGS or most not in (None, RATINGS[-1]):
        problem = Message(
            "{text!r} is no rating. Write a whole number from 1 to 5, or nothing.", text=text[:40]
        )
        raise each.sheet.error(each.row.line, problem)
    return int(rating)
