"""A change to a course that is worked out in full before any of it is stored."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from sqlalchemy import Connection, bindparam

from reread.store import schema
from reread.store.codec import to_json
from reread.store.parts import Computed, Part
from reread.store.settings import Settings
from reread.store.snapshot import Snapshot
from reread.store.store import Store


@dataclass
class Draft:
    """The changes to `base`. Files are keyed by their owner's key and their name."""

    base: Snapshot
    parts: dict[int, Part] = field(default_factory=dict)
    files: dict[tuple[int, str], bytes] = field(default_factory=dict)
    results: dict[tuple[str, int], Computed] = field(default_factory=dict)
    settings: Settings = field(init=False)
    _keys_used: int = 0

    def __post_init__(self) -> None:
        self.settings = self.base.settings

    @property
    def changes_derived(self) -> bool:
        """Whether any computed result or setting differs from the base."""
        return bool(self.results) or self.settings != self.base.settings

    def snapshot(self) -> Snapshot:
        """The course as this draft would leave it."""
        base = self.base
        if not (self.parts or self.changes_derived):
            return base
        return replace(
            base,
            parts={**base.parts, **self.parts},
            results={**base.results, **self.results},
            settings=self.settings,
        )

    def new_key(self) -> int:
        self._keys_used += 1
        return self.base.last_key + self._keys_used

    def put(self, part: Part) -> None:
        if self.base.parts.get(part.key) == part:
            self.parts.pop(part.key, None)
        else:
            self.parts[part.key] = part

    def remove(self, part: Part) -> None:
        self.put(part._replace(removed=True))

    def attach(self, owner: int, files: Mapping[str, bytes], folder: str = "") -> None:
        self.files.update({(owner, folder + name): data for name, data in files.items()})

    def keep(self, name: str, subject: int, method: str, value: object) -> None:
        """Keep a computed result."""
        result = Computed(method, to_json(value))
        if self.base.results.get((name, subject)) == result:
            self.results.pop((name, subject), None)
        else:
            self.results[name, subject] = result


def write_derived(store: Store, connection: Connection, draft: Draft) -> None:
    """Write what has no versions: computed results and settings."""
    results = [
        {"name": name, "subject": subject, **result._asdict()}
        for (name, subject), result in draft.results.items()
    ]
    changed = draft.settings.changed_rows(draft.base.settings)
    settings = [{"name": name, "value": value} for name, value in changed.items()]
    for table, given in ((schema.computed, results), (schema.settings, settings)):
        if rows := [row | {"course": store.course} for row in given]:
            same = [column == bindparam(column.name) for column in table.primary_key]
            connection.execute(table.delete().where(*same), rows)
            connection.execute(table.insert(), rows)


def save_settings(store: Store, base: Snapshot, settings: Settings) -> None:
    """Store the settings that differ from those of `base`. Call it inside `Store.changing`."""
    draft = Draft(base)
    draft.settings = settings
    save_derived(store, draft)


def save_derived(store: Store, draft: Draft) -> None:
    if draft.changes_derived:
        with store.revising() as connection:
            write_derived(store, connection, draft)
