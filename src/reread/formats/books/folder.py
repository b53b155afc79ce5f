"""A folder or a zip archive of chapter files, web pages or slide decks, as one book."""

import posixpath
import re
from collections import Counter
from pathlib import PurePosixPath

from reread import limits
from reread.content import Passage, Place, Skipped
from reread.errors import InputError
from reread.formats.books import SUFFIXES, WEB_SUFFIXES
from reread.formats.books.chapters import Chapters, Page, at_depth, levels_in, shifted
from reread.formats.books.numbering import split_number
from reread.formats.books.page_roles import NAVIGATION
from reread.formats.books.stream import Document, Heading, Item
from reread.formats.files import IMAGE_SUFFIXES, Files, is_hidden
from reread.formats.source import Source

_NOT_THE_BOOK = re.compile(
    r"(licen[cs]e|copying|contributing|changelog|code_of_conduct)(\..*)?|"
    r"(requirements.*|robots|cmakelists)\.txt|(404|search|genindex|print|py-modindex)\.html"
)
_ASSETS = (*IMAGE_SUFFIXES, ".css", ".js", ".ico", ".woff", ".woff2", ".ttf", ".map")


def read_document(source: Source, book: str | None) -> Document:
    files = source.files
    names, notes = _chapter_files(files)
    if not names:
        raise InputError(
            f"{source.path} holds no files that Reread reads as a book, such as PDF, EPUB, DOCX, "
            "HTML or Markdown. Name the book's own folder."
        )
    chapters = Chapters(files)
    pages = _site_order(files, names)
    documents = [chapters.read(page.file) for page in pages]
    limits.PASSAGES.check(sum(len(document.items) for document in documents), source.path)
    if len(documents) == 1:
        only = documents[0]
        return only._replace(items=only.items + notes, images=chapters.images)
    _drop_frame([d for p, d in zip(pages, documents, strict=True) if p.file.endswith(WEB_SUFFIXES)])
    parts = [_placed(document, page) for page, document in zip(pages, documents, strict=True)]
    return chapters.document([item for part in _nested(parts) for item in part] + notes)


def reading_order(name: str) -> list[list[str | int]]:
    """An index first, and chapter 2 before chapter 10."""
    path = PurePosixPath(name.lower())
    stem = "" if path.stem in ("index", "_index", "readme") else path.stem
    return [
        [int(piece) if i % 2 else piece for i, piece in enumerate(re.split(r"([0-9]{1,9})", part))]
        for part in (*path.parent.parts, stem, "" if stem else path.name)
    ]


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
            notes.append(Skipped(name, "it is about the book, not part of it", Place(name)))
        elif chosen.setdefault(stem, name) != name:
            notes.append(Skipped(name, f"{chosen[stem]} is read in its place", Place(name)))
    if others:
        more = f" and {len(others) - 1} more" if len(others) > 1 else ""
        notes.append(Skipped(others[0] + more, "no book format has that ending"))
    return sorted(chosen.values(), key=reading_order), notes


def _site_order(files: Files, names: list[str]) -> list[Page]:
    """Web pages in the order and at the depth that the site's menu gives them, if it has one."""
    best: dict[str, Page] = {}
    known = set(names)
    menus = [
        n for n in names if re.fullmatch(r"(index|toc|contents)\.x?html?", n[len(files.top) :])
    ]
    for menu in (name for name in menus if name in files and files.size(name)):
        from reread.formats.html import parse_html

        found = {menu: Page(menu)}
        for link in parse_html(files.source(menu).text, files.path / menu).iter("a"):
            address = link.get("href", "")
            name = files.find(menu, address + "index.html" * address.endswith("/"))
            depth = len(list(link.iterancestors("li")))
            steps = link.get("rel") or link.get("accesskey")  # "next" and "previous"
            if name in known and not steps:
                found.setdefault(name, Page(name, max(depth, 1)))
        best = max(best, found, key=len)
    best = best if 2 * len(best) > len(names) else {}
    return [*best.values(), *(Page(name) for name in names if name not in best)]


def _drop_frame(pages: list[Document]) -> None:
    """Remove what every page of a site starts or ends with."""
    pages = [page for page in pages if not all(isinstance(i, Skipped) for i in page.items)]
    if len(pages) < 3:
        return
    for step in (1, -1):
        for _ in range(20):
            ends = [_end(page.items, step) for page in pages]
            texts = Counter(text for _, text in ends)
            if len(texts) > 1 or "" in texts:
                break
            for page, (i, _) in zip(pages, ends, strict=True):
                page.items[i] = NAVIGATION


def _end(items: list[Item], step: int) -> tuple[int, str]:
    for i in range(len(items))[::step]:
        if not isinstance(item := items[i], Skipped):
            return i, item.text if isinstance(item, Passage) else getattr(item, "title", "")
    return 0, ""


def _placed(document: Document, page: Page) -> list[Item]:
    """A file with several chapters keeps them, and Markdown that opens with ## continues one."""
    levels = levels_in(document.items)
    first = next((item for item in document.items if not isinstance(item, Skipped)), None)
    continues = isinstance(first, Heading) and first.level > 1 and page.file.endswith(".md")
    if not document.title and (continues or levels.count(1) > 1):
        return shifted(document.items, page.depth - 1)
    return at_depth(document, page)


def _nested(parts: list[list[Item]]) -> list[list[Item]]:
    """Put a file headed "4.2 Osmosis" below the one headed "4 Cells", where both are at the top."""
    chapter = ""
    for i, part in enumerate(parts):
        first = next((item for item in part if isinstance(item, Heading)), None)
        if first is not None and first.level == 1:
            number = split_number(first.title)[0]
            if chapter and number.startswith(f"{chapter}."):
                parts[i] = shifted(part, number.count("."))
            elif "." not in number:
                chapter = number or chapter
    return parts
