"""Limit drafting to some of a book's chapters or sections."""

from collections.abc import Iterable

from reread.content import Book, Chapter, Section
from reread.errors import InputError
from reread.messages import Message


def chosen_sections(
    book: Book, chapters: Iterable[str] = (), sections: Iterable[str] = ()
) -> list[str]:
    """Return the ids of these chapters' sections and of these sections, or with neither of all.

    A chapter or section is named by its number, id or title.
    """
    wanted: set[str] = set()
    for name in chapters:
        found = {s.id for s in book.sections if _is_called(s.chapter or s, name)}
        if not found:
            raise InputError(_unknown(Message("The book has no chapter {name!r}.", name=name)))
        wanted |= found
    for name in sections:
        found = {section.id for section in book.sections if _is_called(section, name)}
        if not found:
            raise InputError(_unknown(Message("The book has no section {name!r}.", name=name)))
        wanted |= found
    return [section.id for section in book.sections if not wanted or section.id in wanted]


def _is_called(part: Chapter | Section, name: str) -> bool:
    known = (part.number or part.id, part.title, f"{part.number} {part.title}")
    return name == part.id or str(name).strip().casefold() in map(str.casefold, known)


def _unknown(problem: Message) -> Message:
    return problem.with_hint("Give its number or title, as `reread inspect BOOK` lists them.")
