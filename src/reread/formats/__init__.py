"""Books and questions from files and from plain records.

A file's format is told from its content. Each format has a module of its own, imported on use.
"""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from reread.content import Bank, Book, Skipped
from reread.errors import InputError
from reread.formats.banks.questions import pooled
from reread.formats.books.outline import build_book
from reread.formats.detect import detect
from reread.formats.format import Format
from reread.formats.markup import html_of
from reread.formats.records import book_from_records, questions_from_records
from reread.formats.source import Source

__all__ = [
    "Inspection",
    "book_from_records",
    "html_of",
    "inspect",
    "pooled",
    "questions_from_records",
    "read_book",
    "read_questions",
]


@dataclass(frozen=True, slots=True)
class Inspection:
    """What was read from a file. `counts` has only the counts that apply to it."""

    format: str
    counts: dict[str, int]
    skipped: tuple[Skipped, ...]
    content: Book | Bank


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
    """Read a book or a question bank, whichever the file holds, and count what is in it."""
    source = Source(Path(path))
    found = detect(source)
    if found.holds == "questions":
        bank = _bank(source, found)
        return Inspection(found.name, {"questions": len(bank)}, bank.skipped, bank)
    read = _book(source, found, level, book)
    counts = {
        "chapters": len(read.chapters),
        "sections": len(read.sections),
        "passages": len(read.passages),
        "questions": len(read.exercises),
        "terms": len(read.glossary),
    }
    return Inspection(found.name, counts, read.skipped, read)


def _book(source: Source, found: Format, level: int | None, book: str | None) -> Book:
    if found.holds != "book":
        raise InputError(
            f"{source.path} is a table ({found.name}), not a book. Are the files swapped? "
            "Give the book first, then the questions."
        )
    return build_book(found.reader().read_document(source, book), source.path, level)


def _bank(source: Source, found: Format) -> Bank:
    if found.holds != "questions":
        raise InputError(
            f"{source.path} looks like a book ({found.name}), not questions. If the files are "
            "swapped, give the book first. A question file is a CSV table with a header row "
            "that has a column named 'question'."
        )
    bank: Bank = found.reader().read_bank(source)
    return bank
