"""An import's counts and options, as a page says them."""

from collections.abc import Callable, Mapping

from reread.course.outcome import Count
from reread.messages import Message, Translator, later

OPTION_LABELS = {
    "quiz": later("Name of the quiz"),
    "class": later("School class"),
    "who": later("One by one, such as 17=0017; 18=new"),
    "date": later("The day it was sat"),
    "max-points": later("Points for each question"),
    "book": later("A book"),
}
"""The label of each option of an import whose value is typed in."""

Amount = Callable[[int], str]


def _new(n: int) -> Message:
    return Message.plural("{n} new", "{n} new", n)


def _changed(n: int) -> Message:
    return Message.plural("{n} changed", "{n} changed", n)


def _merged(n: int) -> Message:
    return Message.plural("{n} merged", "{n} merged", n)


def _known(n: int) -> Message:
    return Message.plural("{n} already there", "{n} already there", n)


def _removed(n: int) -> Message:
    return Message.plural("{n} removed", "{n} removed", n)


_ROWS: Mapping[str, Mapping[Count, Amount]] = {
    later("Books"): {Count.REMOVED_BOOKS: _removed},
    later("Sections"): {
        Count.NEW_SECTIONS: _new,
        Count.CHANGED_SECTIONS: _changed,
        Count.KNOWN_SECTIONS: _known,
        Count.REMOVED_SECTIONS: _removed,
    },
    later("Questions"): {
        Count.NEW_QUESTIONS: _new,
        Count.CHANGED_QUESTIONS: _changed,
        Count.KNOWN_QUESTIONS: _known,
        Count.REMOVED_QUESTIONS: _removed,
        Count.MERGED_QUESTIONS: _merged,
    },
    later("Topics"): {
        Count.NEW_TOPICS: _new,
        Count.CHANGED_TOPICS: _changed,
        Count.KNOWN_TOPICS: _known,
        Count.REMOVED_TOPICS: _removed,
    },
    later("Students"): {
        Count.NEW_STUDENTS: _new,
        Count.CHANGED_STUDENTS: _changed,
        Count.KNOWN_STUDENTS: _known,
    },
    later("Answers"): {
        Count.NEW_ANSWERS: _new,
        Count.CHANGED_ANSWERS: _changed,
        Count.KNOWN_ANSWERS: _known,
        Count.MERGED_ANSWERS: _merged,
        Count.WITHDRAWN_ANSWERS: _removed,
    },
    later("Blanks counted as misses"): {Count.BLANKS: str},
    later("Answers left out, since their question is unknown"): {Count.UNKNOWN_QUESTIONS: str},
    later("Responses marked with the bank’s key"): {Count.MARKED_BY_KEY: str},
    later("Responses marked again"): {Count.MARKED_AGAIN: str},
    later("Responses that couldn’t be marked"): {Count.UNMARKED: str},
    later("Times of reading"): {Count.NEW_READINGS: _new, Count.KNOWN_READINGS: _known},
    later("Readings of other things, left out"): {Count.OTHER_READINGS: str},
    later("Voided statements"): {Count.VOIDED: _new, Count.VOIDED_BEFORE: _known},
}


def count_rows(_: Translator, counts: Mapping[str, int]) -> list[tuple[str, str]]:
    """An import's counts in rows such as ("Questions", "3 new, 57 already there")."""
    rows = []
    for thing, amounts in _ROWS.items():
        said = [_.say(amount(counts[what])) for what, amount in amounts.items() if counts.get(what)]
        if said:
            rows.append((_(thing), ", ".join(said)))
    return rows
