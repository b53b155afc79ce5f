"""What a change did, or in a preview would do."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Self

from reread.content import Skipped
from reread.messages import Message


class Count(StrEnum):
    """Something that a change counts.

    The value is the English plural, under which the count is stored and the HTTP API gives it.
    """

    singular: str

    def __new__(cls, plural: str, singular: str = "") -> Self:
        member = str.__new__(cls, plural)
        member._value_, member.singular = plural, singular
        return member

    NEW_SECTIONS = "new sections", "new section"
    CHANGED_SECTIONS = "changed sections", "changed section"
    KNOWN_SECTIONS = "known sections", "known section"
    REMOVED_SECTIONS = "removed sections", "removed section"
    REMOVED_BOOKS = "removed books", "removed book"

    NEW_QUESTIONS = "new questions", "new question"
    CHANGED_QUESTIONS = "changed questions", "changed question"
    KNOWN_QUESTIONS = "known questions", "known question"
    REMOVED_QUESTIONS = "removed questions", "removed question"
    MERGED_QUESTIONS = "merged questions", "merged question"
    RELEASED_QUESTIONS = "released questions", "released question"
    WITHHELD_QUESTIONS = "withheld questions", "withheld question"

    NEW_TOPICS = "new topics", "new topic"
    CHANGED_TOPICS = "changed topics", "changed topic"
    KNOWN_TOPICS = "known topics", "known topic"
    REMOVED_TOPICS = "removed topics", "removed topic"

    NEW_STUDENTS = "new students", "new student"
    CHANGED_STUDENTS = "changed students", "changed student"
    KNOWN_STUDENTS = "known students", "known student"
    ERASED_STUDENTS = "erased students", "erased student"

    NEW_ANSWERS = "new answers", "new answer"
    CHANGED_ANSWERS = "changed answers", "changed answer"
    KNOWN_ANSWERS = "known answers", "known answer"
    WITHDRAWN_ANSWERS = "withdrawn answers", "withdrawn answer"
    MERGED_ANSWERS = "merged answers", "merged answer"
    BLANKS = "blanks counted as misses", "blank counted as a miss"
    UNKNOWN_QUESTIONS = "answers to unknown questions", "answer to an unknown question"
    MARKED_BY_KEY = "responses marked by key", "response marked by key"
    MARKED_AGAIN = "responses marked again", "response marked again"
    UNMARKED = "unmarked responses", "unmarked response"

    NEW_READINGS = "new readings", "new reading"
    KNOWN_READINGS = "known readings", "known reading"
    OTHER_READINGS = "readings of other things", "reading of another thing"
    VOIDED = "voided statements", "voided statement"
    VOIDED_BEFORE = "statements voided before", "statement voided before"

    CHANGED_LINKS = "changed links", "changed link"
    KNOWN_LINKS = "known links", "known link"
    LIBRARY_READINGS = "readings", "reading"
    CANDIDATE_READINGS = "candidate readings", "candidate reading"
    SECTIONS_SERVED = "sections served", "section served"

    IN_PERSONALISED = "students in personalised", "student in personalised"
    IN_STANDARD = "students in standard", "student in standard"
    IN_CONTROL = "students in control", "student in control"
    SCORES = "scores", "score"
    SURVEY_ANSWERS = "survey answers", "survey answer"
    SENT_SCORES = "sent scores", "sent score"
    FAILED_SCORES = "failed scores", "failed score"


_SINGULARS: Mapping[str, str] = {count: count.singular for count in Count}


@dataclass
class Outcome:
    """What one change did. `counts` go by `Count`, and `notes` are messages.

    `number` is the import's, for `undo`. It is None in a preview, and if nothing was new.
    """

    name: str
    counts: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)
    """The ids in a results file that name no question of the course."""
    changes: bool = False
    number: int | None = None

    @property
    def summary(self) -> str:
        return summary(self.counts)


def summary(counts: Mapping[str, int]) -> str:
    """The counts in English, such as "1 new question, 25 known students"."""
    return ", ".join(
        f"{n:,} {_SINGULARS.get(what, what) if n == 1 else what}" for what, n in counts.items() if n
    )


def some(names: Sequence[object], most: int = 8) -> str:
    """The first few of a list, as a value for a message."""
    shown = ", ".join(repr(str(name)[:70]) for name in names[:most])
    if len(names) <= most:
        return shown
    return Message("{first} and {rest:,} more", first=shown, rest=len(names) - most)
