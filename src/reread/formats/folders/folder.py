"""A folder or a zip archive of chapter files, web pages or slide decks, as one book."""

import posixpath
import re
from collections.abc import Iterator
from itertools import accumulate
from pathlib import PurePosixPath

from reread import limits
from reread.content import Passage, Place, Skipped
from reread.errors import InputError
from reread.formats.books import SUFFIXES, WEB_SUFFIXES
from reread.formats.books.numbering import split_number
from reread.formats.books.stream import (
    NOT_PART_OF_BOOK,
    Document,
    Heading,
    Item,
)
from reread.formats.folders.chapters import Chapters, TocEntry, at_depth, levels_in, shifted
from reread.formats.folders.site import drop_frame, site_order
from reread.formats.io.files import Files, is_hidden
from reread.formats.io.images import IMAGE_SUFFIXES
from reread.formats.io.source import Source
from reread.formats.io.wording import (
    first_and_more,
)
from reread.messages import Message
from reread.text.sorting import natural_key

_NOT_THE_BOOK = re.compile(
    r"(licen[cs]e|copying|contributing|changelog|code_of_conduct)(\..*)?|"
    r"_(sidebar|navbar|coverpage|footer)\.md|"
    r"(requirements.*|robots|cmakelists)\.txt|(404|search|genindex|print|py-modindex)\.html"
)
_ASSETS = (*IMAGE_SUFFIXES, ".css", ".js", ".ico", ".woff", ".woff2", ".ttf", ".map")


def read_document(source: Source, book: str | None) -> Document:
    files = source.files
    names, notes = _chapter_files(files)
    if not names:
        raise InputError(
            Message(
                "{folder} holds no files that Reread reads as a book, such as PDF, EPUB, DOCX, "
                "HTML or Markdown. Name the book's own folder.",
                folder=source.path,
            )
        )
    chapters = Chapters(files)
    pages = site_order(files, names)
    documents = [chapters.read(page.file) for page in pages]
    limits.PASSAGES.check(sum(len(document.items) for document in documents), source.path)
    pages, documents = _without_copies(pages, documents, notes)
    if len(documents) == 1:
        only = documents[0]
        return only._replace(items=only.items + notes, images=chapters.images)
    for kind in (WEB_SUFFIXES, ".ipynb"):
        drop_frame([d for p, d in zip(pages, documents, strict=True) if p.file.endswith(kind)])
    parts = [_placed(document, page) for page, document in zip(pages, documents, strict=True)]
    return chapters.document([item for part in _nested(_by_number(parts)) for item in part] + notes)


def reading_order(name: str) -> list[list[str | int]]:
    """An index first, and chapter 2 before chapter 10."""
    path = PurePosixPath(name.lower())
    stem = "" if path.stem in ("index", "_index", "readme") else path.stem
    return [natural_key(part) for part in (*path.parent.parts, stem, "" if stem else path.name)]


def _chapter_files(files: Files) -> tuple[list[str], list[Item]]:
    """The files to read, in order, and notes on the others."""
    chosen: dict[str, str] = {}
    notes: list[Item] = []
    others = []
    ranks = {suffix: rank for rank, suffix in enumerate(SUFFIXES)}
    visible = (name for name in files.names if not is_hidden(name))
    for name in sorted(visible, key=lambda name: ranks.get(posixpath.splitext(name)[1].lower(), 0)):
        stem, suffix = posixpath.splitext(name)
        if suffix.lower() not in ranks:
            others += [name] if suffix.lower() not in _ASSETS else []
        elif _NOT_THE_BOOK.fullmatch(posixpath.basename(name).lower()):
            notes.append(Skipped(name, NOT_PART_OF_BOOK, Place(name)))
        elif chosen.setdefault(stem, name) != name:
            why = Message("{file} is read in its place", file=chosen[stem])
            notes.append(Skipped(name, why, Place(name)))
    if others:
        why = Message("no book format has that ending")
        notes.append(Skipped(first_and_more(others), why))
    return sorted(chosen.values(), key=reading_order), notes


def _without_copies(
    pages: list[TocEntry], documents: list[Document], notes: list[Item]
) -> tuple[list[TocEntry], list[Document]]:
    """Leave out chapter files whose text is also in a file with the whole book."""
    openings = [
        {
            "".join(filter(str.isalpha, item.text[:80]))[:40]
            for item in document.items
            if isinstance(item, Passage) and item.kind == "text" and len(item.text) > 80
        }
        for document in documents
    ]
    whole, name = max(zip(openings, pages, strict=True), key=lambda pair: len(pair[0]))
    kept = []
    for own, page, document in zip(openings, pages, documents, strict=True):
        if 5 <= len(own) <= len(whole) / 2 and len(own & whole) >= 0.7 * len(own):
            why = Message("its text is in {file} too", file=name.file)
            notes.append(Skipped(page.file, why, Place(page.file)))
        else:
            kept.append((page, document))
    return [page for page, _ in kept], [document for _, document in kept]


def _placed(document: Document, page: TocEntry) -> list[Item]:
    """Set a file's heading levels. Several chapters stay apart, and a leading ## continues one."""
    levels = levels_in(document.items)
    first = next((item for item in document.items if not isinstance(item, Skipped)), None)
    continues = isinstance(first, Heading) and first.level > 1 and page.file.endswith(".md")
    below = (i for i in document.items if isinstance(i, Heading) and i.level == 2)
    numbered = any("." in (heading.number or split_number(heading.title)[0]) for heading in below)
    if (levels.count(1) > 1 and (numbered or not document.title)) or (
        continues and not document.title
    ):
        return shifted(document.items, page.depth - 1)
    return at_depth(document, page)


def _number(part: list[Item]) -> str:
    """The printed number of a file's first heading, if that is at the top level."""
    first = next((item for item in part if isinstance(item, Heading)), None)
    return first.number or split_number(first.title)[0] if first and first.level == 1 else ""


def _by_number(parts: list[list[Item]]) -> list[list[Item]]:
    """Sort files by their printed numbers, if most have one of their own."""
    numbers = [n if re.fullmatch(r"[0-9.]+", n := _number(part)) else "" for part in parts]
    printed = list(filter(None, numbers))
    if 3 * len(printed) < 2 * len(parts) or len(set(printed)) < len(printed):
        return parts
    keys: Iterator[str] = accumulate(numbers, lambda last, number: number or last)
    pairs = sorted(zip(keys, parts, strict=True), key=lambda pair: reading_order(f"{pair[0]}.x"))
    return [part for _, part in pairs]


def _nested(parts: list[list[Item]]) -> Iterator[list[Item]]:
    """Put a file headed "4.2 Osmosis" below the one headed "4 Cells", where both are at the top."""
    chapter = ""
    for part in parts:
        number = _number(part)
        below = bool(chapter) and number.startswith(f"{chapter}.")
        yield shifted(part, number.count(".")) if below else part
        chapter = number if number and "." not in number else chapter
