"""Books, questions and results from files and from plain records.

A file's format is told from its content. Each format has a module of its own, imported on use.
"""

from dataclasses import dataclass
from importlib import import_module
from os import PathLike
from pathlib import Path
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
from reread.formats.records import book_from_records, questions_from_records
from reread.messages import Message

if TYPE_CHECKING:
    from reread.formats.collection import Shelved, read_shelf
    from reread.formats.lists.scores import read_scores
    from reread.formats.lists.students import Roster, read_students
    from reread.formats.lists.topics import read_topics
    from reread.formats.results.options import ResultOptions
    from reread.formats.results.reader import read_results

__all__ = [
    "Inspection",
    "ResultOptions",
    "Shelved",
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
    "Shelved": "collection",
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


@dataclass(frozen=True, slots=True)
class Inspection:
    """What was read from a file. `counts` has only the counts that apply to it."""

    format: str
    counts: dict[str, int]
    skipped: tuple[Skipped, ...]
    content: "Book | Bank | Results | Roster | tuple[Topic, ...]"


def read_book(
    path: str | PathLike[str], *, level: int | None = None, book: str | None = None
) -> Book:
    """Read a book from a file or a folder.

    `level` is the heading level that makes a section. `book` chooses where there are several.
    """
    source = Source(Path(path))
    return _book(source, detect(source, "book"), level, book)


def read_questions(path: str | PathLike[str]) -> Bank:
    """Read a question bank from a file."""
    source = Source(Path(path))
    return _bank(source, detect(source, "questions"))


def inspect(
    path: str | PathLike[str], *, level: int | None = None, book: str | None = None
) -> Inspection:
    """Read whatever the file holds, and count what is in it."""
    from reread.formats.lists.students import read_students
    from reread.formats.lists.topics import read_topics
    from reread.formats.purpose import purpose_of

    source = Source(Path(path))
    purpose = purpose_of(source)
    if purpose == "students":
        roster = read_students(source)
        return Inspection("Class list", {"students": len(roster.students)}, roster.skipped, roster)
    if purpose == "topics":
        topics = read_topics(source)
        return Inspection("Topics", {"topics": len(topics)}, (), topics)
    found = detect(source, purpose)
    if found.holds == "questions":
        bank = _bank(source, found)
        return Inspection(found.name, {"questions": len(bank)}, bank.skipped, bank)
    if found.holds == "results":
        marks: Results = found.reader().read_results(source)
        asked = {answer.exercise for answer in (*marks.answers, *marks.unmarked)}
        counts = {"students": len(marks.students), "questions": len(asked)}
        counts["answers"] = len(marks.answers)
        counts |= {"unmarked": len(marks.unmarked)} if marks.unmarked else {}
        return Inspection(found.name, counts, marks.skipped, marks)
    read = _book(source, found, level, book)
    return Inspection(found.name, counts_of(read), read.skipped, read)


def counts_of(book: Book) -> dict[str, int]:
    return {
        "chapters": len(book.chapters),
        "sections": len(book.sections),
        "passages": len(book.passages),
        "questions": len(book.exercises),
        "terms": len(book.glossary),
    }


def _book(source: Source, found: Format, level: int | None, book: str | None) -> Book:
    if found.holds != "book":
        raise InputError(
            Message(
                "{file} holds {content} ({format}), not a book. Are the files swapped? Give the "
                "book first, then the questions.",
                file=source.path,
                content=CONTENT_NAMES[found.holds],
                format=found.name,
            )
        )
    with collection_paused():
        return build_book(found.reader().read_document(source, book), source.path, level)


def _bank(source: Source, found: Format) -> Bank:
    if found.holds != "questions":
        raise InputError(
            Message(
                "{file} looks like {content} ({format}), not questions. If the files are swapped, "
                "give the book first. Give questions as Moodle XML, GIFT, Aiken, QTI, a numbered "
                "list, or a table with a header row that has a column named 'question'.",
                file=source.path,
                content=CONTENT_NAMES[found.holds],
                format=found.name,
            )
        )
    bank: Bank = found.reader().read_bank(source)
    return bank
