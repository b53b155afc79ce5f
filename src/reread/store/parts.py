"""The stored form of content: parts, which keep their keys from one version to the next."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from reread.content import Topic

PartKind = Literal["book", "section", "bank", "exercise", "topic"]
CorrectionKind = Literal["link", "concept", "topic", "reading"]
Action = Literal["pin", "add", "remove"]

NOT_IN_BOOK = "not-in-book"
"""The target of a pinned link that says that the book doesn't teach the question."""


class Part(NamedTuple):
    """One version of a book, section, bank, question or topic.

    `owner` is the key of a section's book or a question's bank. `id` is unique among the
    course's parts of that kind, while the `payload` keeps the source's own. `aliases` are the
    ids that its source has given it, the latest first.
    """

    key: int
    kind: PartKind
    owner: int
    id: str
    position: int
    aliases: tuple[str, ...]
    payload: str
    removed: bool = False


@dataclass(frozen=True, slots=True)
class Origin:
    """A bank's payload: where its questions came from. `file` names the kept original."""

    source: Literal["bank", "book", "results"] = "bank"
    file: str = ""
    book: int = 0  # the key of the book whose exercises these are
    records: bool = False  # a program sent the questions, so they make up no quiz
    chapters: str = ""  # the parts of the book that the teacher says they cover, such as "4-5"


@dataclass(frozen=True, slots=True)
class StoredTopic(Topic):
    """A topic's payload, with what the topic stands for whatever it is called."""

    from_contents: bool = False
    """It began as a line of the table of contents."""
    section: int = 0
    """The key of that line's section, unless it was a chapter's."""
    first_title: str = ""
    """The title that questions are matched to, if the topic has been renamed."""


class Computed(NamedTuple):
    """A result that can be rebuilt, with the method and version that made it."""

    method: str
    payload: str


@dataclass(frozen=True, slots=True)
class Correction:
    """What a teacher has overruled. `pin` puts the target in place of what was computed.

    A `link` ties a question to a section, a `concept` a section to a name, a `topic` a question
    to a topic, and a `reading` a section or topic to a section or an address.
    """

    kind: CorrectionKind
    action: Action
    subject: str
    target: str
    passage: str = ""
    title: str = ""


class StoredCorrection(NamedTuple):
    """A correction by keys. `detail` is JSON, with the title and the passage's text."""

    kind: CorrectionKind
    subject: int
    part: int
    target: str
    action: Action
    detail: str
    time: int
