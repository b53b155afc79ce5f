"""A course's settings as typed values, and the rows in which they are stored."""

import json
from collections.abc import Mapping, Set
from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple, Self

from reread.recommend.outside.values import Article
from reread.recommend.values import Approval
from reread.store.codec import from_json, to_json


class Pin(NamedTuple):
    """A library article that comes first for the section with this key."""

    section: int
    article: Article


@dataclass(frozen=True)
class Approvals:
    """What a teacher has decided about a library: whole `sources`, single `items`, and `pins`.

    `origins` says where each source came from, so that an approval never passes to another
    source that has the same name.
    """

    sources: tuple[str, ...] = ()
    items: Mapping[str, Approval] = field(default_factory=dict)
    pins: tuple[Pin, ...] = ()
    origins: Mapping[str, str] = field(default_factory=dict)
    blocked_sources: tuple[str, ...] = ()

    def withdrawn_from(self, sources: Set[str]) -> Self:
        """Drop every approval and pin in these sources. Blocked items stay blocked."""
        prefixes = tuple(f"{name}/" for name in sources)
        items = {
            name: verdict
            for name, verdict in self.items.items()
            if verdict == "blocked" or not name.startswith(prefixes)
        }
        return replace(
            self,
            sources=tuple(name for name in self.sources if name not in sources),
            items=items,
            pins=tuple(pin for pin in self.pins if pin.article.source not in sources),
        )


@dataclass(frozen=True)
class Grade:
    """The course's grade as the teacher gave it, and the age of students in that grade."""

    name: str
    age: float


class LastFit(NamedTuple):
    """When the student model was fitted: the highest answer key, the answers used, and the time."""

    last_answer: int = 0
    answers: int = 0
    time: int = 0


@dataclass(frozen=True)
class Settings:
    """The settings of one course. Each is stored as JSON in a row of its own."""

    method: str = "default"
    """The linking method."""
    model: str | None = None
    """The encoder's name or folder, where it isn't the language's default."""
    language: str = ""
    compare: bool = False
    """Whether students see their class's progress beside their own."""
    explanations: bool = False
    """Whether reading sheets print the bank's explanations, which can give away keys."""
    taught: int = 0
    """The key of the last section that has been taught, or 0 for the whole book."""
    simulated: bool = False
    library: str | None = None
    """The folder of the library of outside reading."""
    approvals: Approvals = field(default_factory=Approvals)
    grade: Grade | None = None
    rejected_drafts: tuple[str, ...] = ()
    """The ids of the drafted questions that are not to be offered again."""
    fitted: LastFit = field(default_factory=LastFit)
    last_key: int = 0
    """In a copy, the highest key of a part that was left behind."""
    first_name: str = ""
    """The name that a renamed course began with, which its xAPI statements keep in their ids."""
    first_quiz_names: Mapping[str, str] = field(default_factory=dict)
    """The same for each renamed quiz, by its present name."""
    custom: Mapping[str, Any] = field(default_factory=dict)
    """JSON values that a program has stored under names of its own."""

    def with_rows(self, rows: Mapping[str, str]) -> Self:
        """Return these settings, overridden by stored rows of JSON."""
        known: dict[str, Any] = {}
        custom = dict(self.custom)
        for row_name, text in rows.items():
            if row_name in _FIELDS:
                own = _FIELDS[row_name]
                default = getattr(Settings(), own.name)
                kind: Any = own.type
                known[own.name] = default if text == "null" else from_json(kind, text)
            else:
                custom[row_name] = json.loads(text)
        return replace(self, **known, custom=custom)

    def changed_rows(self, before: "Settings") -> dict[str, str]:
        """Return the rows to store for the settings that differ from `before`."""
        old = before._by_row_name()
        return {
            name: to_json(value)
            for name, value in self._by_row_name().items()
            if name not in old or old[name] != value
        }

    def _by_row_name(self) -> dict[str, object]:
        known = {name: getattr(self, own.name) for name, own in _FIELDS.items()}
        return {**self.custom, **known}


_ROW_NAMES = {"approvals": "outside-decisions", "last_key": "last-key"}
_FIELDS = {
    _ROW_NAMES.get(own.name, own.name): own for own in fields(Settings) if own.name != "custom"
}
