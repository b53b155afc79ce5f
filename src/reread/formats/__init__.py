"""Books, questions and results from files and from plain records.

A file's format is told from its content. Each format has a module of its own, imported on use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from reread.formats.banks.questions import pooled
from reread.formats.markup.tex import html_of
from reread.formats.reading import Inspection, counts_of, inspect, read_book, read_questions
from reread.formats.records import book_from_records, questions_from_records

if TYPE_CHECKING:
    from reread.formats.collection import BookOutcome, read_shelf
    from reread.formats.lists.scores import read_scores
    from reread.formats.lists.students import read_students
    from reread.formats.lists.topics import read_topics
    from reread.formats.results.options import ResultOptions
    from reread.formats.results.reader import read_results

__all__ = [
    "BookOutcome",
    "Inspection",
    "ResultOptions",
    "book_from_records",
    "counts_of",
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
