"""The stored types that use cases take and return, for interfaces to annotate with."""

from reread.store import Database, Snapshot, Store
from reread.store.parts import NOT_IN_BOOK, Action, CorrectionKind, PartKind
from reread.store.people import Person
from reread.store.trials import Trial

__all__ = [
    "NOT_IN_BOOK",
    "Action",
    "CorrectionKind",
    "Database",
    "PartKind",
    "Person",
    "Snapshot",
    "Store",
    "Trial",
]
