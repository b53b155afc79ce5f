"""A book as readings, one for each section of its table of contents."""

from collections.abc import Iterator
from itertools import groupby

from reread.content import Book, Resource, Section
from reread.formats.resources.articles import heading, summary_of


def resources_of(book: Book, url: str = "") -> list[Resource]:
    """`url` is where the book itself is, if it is on the web."""
    return [_resource(book, section, url) for section in book.sections]


def _resource(book: Book, section: Section, url: str) -> Resource:
    first = section.passages[0].place if section.passages else section.place
    anchor = section.place.anchor or first.anchor
    prose = "\n".join(p.text for p in section.passages[:20] if p.kind == "text" and not p.role)
    return Resource(
        id=section.id,
        title=section.title or book.title,
        text="\n\n".join(_blocks(section)),
        summary=summary_of(prose),
        url=f"{url}#{anchor}" if url and anchor else url,
        language=book.language,
        categories=(section.chapter.title,) if section.chapter else (),
        section=section.number,
        page=section.place.page or first.page,
        examples=tuple(_problems(section)),
    )


def _problems(section: Section) -> Iterator[str]:
    """Give the problem of each worked example, as far as it stands under one heading."""
    for example, passages in groupby(section.passages, lambda passage: passage.example):
        stated = [passage for passage in passages if passage.role == "problem"]
        if example and stated:
            yield "\n\n".join(p.text for p in stated if p.headings == stated[-1].headings)


def _blocks(section: Section) -> Iterator[str]:
    above: tuple[str, ...] = ()
    for passage in section.passages:
        if passage.role == "summary":  # it would outscore the parts that explain
            continue
        for level, title in enumerate(passage.headings, 1):
            if passage.headings[:level] != above[:level]:
                yield heading(level, title)
        above = passage.headings
        yield passage.text
