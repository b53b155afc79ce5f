"""Link each question to the textbook passage that teaches it."""

from importlib import import_module
from typing import TYPE_CHECKING

from reread.errors import RereadError

if TYPE_CHECKING:
    from reread.content import Bank, Book, Exercise, Passage, Resource, Section
    from reread.course import Course
    from reread.drafting import draft_questions
    from reread.formats import book_from_records, questions_from_records, read_book, read_questions
    from reread.linking import Link, Linker, coverage, link

__all__ = [
    "Bank",
    "Book",
    "Course",
    "Exercise",
    "Link",
    "Linker",
    "Passage",
    "RereadError",
    "Resource",
    "Section",
    "book_from_records",
    "coverage",
    "draft_questions",
    "link",
    "questions_from_records",
    "read_book",
    "read_questions",
]

_HOMES = {
    "content": ("Bank", "Book", "Exercise", "Passage", "Resource", "Section"),
    "course": ("Course",),
    "drafting": ("draft_questions",),
    "formats": ("book_from_records", "questions_from_records", "read_book", "read_questions"),
    "linking": ("Link", "Linker", "coverage", "link"),
}


def __getattr__(name: str) -> object:
    """Import each name on first use, so that `import reread` and `reread --help` are instant."""
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"reread.{module}"), name)
    raise AttributeError(f"module 'reread' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
