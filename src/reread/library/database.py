"""The library's one file of record. Everything else in its folder can be rebuilt from it."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import fields
from pathlib import Path
from typing import Any

from reread.content import Resource
from reread.errors import InputError
from reread.messages import Message

FORMAT = 1
FILE = "library.sqlite"
LOCK = "library.lock"

# A record is one line, page or section of a source, known by a digest of what was read. An item
# that another source already gave is a `copy`: it is kept, and takes over if the other goes.
_SCHEMA = f"""
BEGIN;
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE sources (
    name TEXT PRIMARY KEY, origin TEXT NOT NULL UNIQUE, kind TEXT NOT NULL,
    licence TEXT NOT NULL, added TEXT NOT NULL, complete INTEGER NOT NULL
);
CREATE TABLE records (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    source TEXT NOT NULL REFERENCES sources ON DELETE CASCADE, digest BLOB NOT NULL
);
CREATE INDEX records_source ON records (source);
CREATE TABLE items (
    number INTEGER PRIMARY KEY REFERENCES records ON DELETE CASCADE,
    id TEXT NOT NULL UNIQUE, source TEXT NOT NULL, title TEXT NOT NULL, name TEXT NOT NULL,
    same BLOB NOT NULL, wording BLOB NOT NULL, copy INTEGER NOT NULL, licence TEXT NOT NULL
);
CREATE INDEX items_name ON items (name, wording);
CREATE INDEX items_same ON items (same);
CREATE TABLE texts (
    number INTEGER PRIMARY KEY REFERENCES records ON DELETE CASCADE,
    details TEXT NOT NULL, text TEXT NOT NULL
);
CREATE TABLE redirects (
    number INTEGER PRIMARY KEY REFERENCES records ON DELETE CASCADE,
    title TEXT NOT NULL, name TEXT NOT NULL, target TEXT NOT NULL
);
CREATE INDEX redirects_name ON redirects (name);
CREATE TABLE parents (
    number INTEGER NOT NULL REFERENCES records ON DELETE CASCADE,
    category TEXT NOT NULL, parent TEXT NOT NULL, PRIMARY KEY (number, parent)
);
CREATE INDEX parents_category ON parents (category);
PRAGMA user_version = {FORMAT};
COMMIT;
"""

_DETAILS = tuple(field.name for field in fields(Resource) if field.name != "text")


def create(folder: Path) -> None:
    """Call it under the folder's lock. A library that is there already is left as it is."""
    with explained(folder), closing(sqlite3.connect(folder / FILE)) as db:
        if not db.execute("SELECT 1 FROM sqlite_master").fetchone():
            db.executescript(_SCHEMA)


def connect(folder: Path) -> sqlite3.Connection:
    """There is no write-ahead log, since one can't be read from a read-only folder."""
    if not (folder / FILE).is_file():
        raise InputError(
            Message(
                "There is no library at {folder}. If its folder was moved, give the new path.",
                folder=folder,
            ).with_hint("To make one, run: reread library add FOLDER SOURCE")
        )
    with explained(folder):
        db = sqlite3.connect(folder / FILE, timeout=60, check_same_thread=False)
        db.execute("PRAGMA foreign_keys = ON")
        db.create_function("folded", 1, name_of, deterministic=True)
        (found,) = db.execute("PRAGMA user_version").fetchone()
    if found != FORMAT:
        db.close()
    if found > FORMAT:
        raise InputError(
            Message(
                "The library {folder} was made by a newer Reread. Upgrade Reread to use it.",
                folder=folder,
            )
        )
    if found < FORMAT:
        raise InputError(
            Message("The library {folder} is empty.", folder=folder).with_hint(
                "Add a source with `reread library add`."
            )
        )
    return db


@contextmanager
def explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        raise InputError(
            Message(
                "The library {folder} can't be used ({cause}). Check the folder's "
                "permissions and that the disk has room. If {file} is damaged, restore "
                "it, or add the sources to a new folder.",
                folder=folder,
                cause=str(error),
                file=FILE,
            )
        ) from None


def name_of(title: str) -> str:
    """A title as it is looked up."""
    return " ".join(title.replace("_", " ").casefold().split())


def details_of(resource: Resource) -> str:
    filled = {name: value for name in _DETAILS if (value := getattr(resource, name))}
    return json.dumps(filled, ensure_ascii=False)


def resource_of(row: Sequence[Any]) -> Resource:
    """Rebuild a resource from the columns `details` and `text`."""
    details = json.loads(row[0])
    lists: dict[str, Any] = {k: tuple(v) for k, v in details.items() if isinstance(v, list)}
    return Resource(**details | lists, text=row[1])
