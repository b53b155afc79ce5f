"""Books, questions and results from files and from plain records.

A file's format is told from its content. Each format has a module of its own, imported on use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from reread.content import Bank, Book, Results, Skipped, Topic
from reread.errors import InputError
from reread.formats.banks.questions import pooled
from reread.formats.books.outline import build_book
from reread.formats.detect import detect
from reread.formats.format import Format
from reread.formats.io.memory import collection_paused
from reread.formats.io.source import Source
from reread.formats.io.wording import CONTENT_NAMES
from reread.formats.markup.tex import html_of
from reread.formats.reading import Inspection, counts_of, inspect, read_book, read_questions
from reread.formats.records import book_from_records, questions_from_records
from reread.messages import Message

if TYPE_CHECKING:
    from reread.formats.collection import BookOutcome, read_shelf
    from reread.formats.lists.scores import read_scores
    from reread.formats.lists.students import Roster, read_students
    from reread.formats.lists.topics import read_topics
    from reread.formats.results.options import ResultOptions
    from reread.formats.results.reader import read_results

__all__ = [
    "CONTENT_NAMES",
    "Bank",
    "Book",
    "BookOutcome",
    "Format",
    "InputError",
    "Inspection",
    "Message",
    "ResultOptions",
    "Results",
    "Roster",
    "Skipped",
    "Source",
    "Topic",
    "book_from_records",
    "build_book",
    "collection_paused",
    "counts_of",
    "detect",
    "html_of",
    "inspect",
    "pooled",
    "questions_from_records",
    "read_book",
    "read_questions",
    "read_results",
    "read_scores",
    "read_shelf",
    "read_students",
    "read_topics",
]

_LAZY = {
    "ResultOptions": "results.options",
    "BookOutcome": "collection",
    "read_results": "results.reader",
    "read_scores": "lists.scores",
    "read_shelf": "collection",
    "read_students": "lists.students",
    "read_topics": "lists.topics",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _LAZY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_LAZY[name]}"), name)
