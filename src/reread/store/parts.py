"""The stored form of content: parts, which keep their keys from one version to the next."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

PartKind = Literal["book", "section", "bank", "exercise", "topic"]
CorrectionKind = Literal["link", "concept", "topic", "reading"]
Action = Literal["pin", "add", "remove"]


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
