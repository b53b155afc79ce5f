"""A folder of outside reading that many courses can share."""

from reread.library.adding import Added, add, reindex, remove
from reread.library.feeds import Upload, WikipediaSearch
from reread.library.reading import Hit, Library, SourceInfo

__all__ = [
    "Added",
    "Hit",
    "Library",
    "SourceInfo",
    "Upload",
    "WikipediaSearch",
    "add",
    "reindex",
    "remove",
]
