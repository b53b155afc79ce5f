"""Courses in a SQLite file or in PostgreSQL: all of Reread's SQL, and its migrations."""

from reread.store.database import Database, StoreError, Target
from reread.store.parts import Correction
from reread.store.snapshot import Snapshot
from reread.store.store import Store, course_keys, open_database

__all__ = [
    "Correction",
    "Database",
    "Snapshot",
    "Store",
    "StoreError",
    "Target",
    "course_keys",
    "open_database",
]
