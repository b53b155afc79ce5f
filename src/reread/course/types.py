"""The stored types that use cases take and return, for interfaces to annotate with."""

from reread.store import Database, Snapshot, Store
from reread.store.parts import Action, CorrectionKind, PartKind
from reread.store.people import Person
from reread.store.trials import Trial

__all__ = [
    "Action",
    "CorrectionKind",
    "Database",
    "PartKind",
    "Person",
    "Snapshot",
    "Store",
    "Trial",
]
