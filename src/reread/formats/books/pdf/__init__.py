"""Books and slide decks in PDF.

A PDF holds only marks on pages, so the structure is worked out in steps, a module for each:
lines, running heads, front matter, figures, columns, paragraphs, headings, and the flow of text.
"""

import re
from typing import NamedTuple

import pypdfium2 as pdfium

from reread.content import Place, Skipped
from reread.errors import InputError
from reread.formats.books.pdf import bookmarks, front_matter, headings, slides
from reread.formats.books.pdf.crops import Crops
from reread.formats.books.pdf.figures import mark_figures
from reread.formats.books.pdf.flow import joined
from reread.formats.books.pdf.paragraphs import blocks_of
from reread.formats.books.pdf.passages import items_of, place_of
from reread.formats.books.pdf.spreads import single_pages
from reread.formats.books.stream import Document
from reread.formats.io.source import Source
from reread.formats.io.wording import CONTENT_NAMES as CONTENT_NAMES
from reread.formats.io.wording import DOWNLOAD_AGAIN
from reread.formats.io.wording import READABLE as READABLE
from reread.formats.io.wording import first_and_more as first_and_more
from reread.formats.io.wording import locked as locked
from reread.formats.io.wording import pictures_named as pictures_named
from reread.formats.markup.tex import tidy
from reread.formats.pdf.columns import columns_of
from reread.formats.pdf.engine import LOCK, open_pdf
from reread.formats.pdf.extract import read_page
from reread.formats.pdf.furniture import remove_furniture
from reread.formats.pdf.layout import BREAK, Block, PageLayout, body_of, plain, text_of
from reread.messages import Message

_OCR = Message(
    "Run text recognition (OCR) on it first, for example with OCRmyPDF or Acrobat's Scan & OCR, "
    "or ask the publisher for a PDF or EPUB with text."
)
_NOT_TEACHING = Message("there is nothing to learn there")
_PICTURE_PAGES = (
    Message("pictures with no text"),
    Message("text in a picture is not read; OCR can add it"),
)
_BLANK_PAGES = (
    Message("blank pages"),
    Message("if they should hold text, the file is damaged. {remedy}", remedy=DOWNLOAD_AGAIN),
)
_DAMAGED_PAGES = (
    Message("damaged pages"),
    Message("they can't be read. {remedy}", remedy=DOWNLOAD_AGAIN),
)
_SIDEWAYS_TEXT = Message("slanted or sideways text"), Message("it is no running text")


class _File(NamedTuple):
    pages: list[PageLayout]
    damaged: list[PageLayout]
    bookmarks: list[bookmarks.Bookmark]
    title: str


def read_document(source: Source, book: str | None) -> Document:
    file, name = _read(source), source.path.name
    _check_text(file, source)
    pages = single_pages(file.pages)
    body = body_of(pages)
    pictured = [page for page in pages if not page.lines and _is_picture(page)]
    blank = [page for page in pages if not page.lines and not page.drawings]
    title = _title(file)
    heads = remove_furniture(pages, body)
    deck = pages is file.pages and slides.is_deck(pages, body)
    listed = {} if deck else front_matter.remove_front_and_back_matter(pages, body)
    for page in listed.get(front_matter.TITLE, ()):
        page.lines, page.drawings = [], []
    mark_figures([page for page in pages if page.lines], body)
    by_page = [
        [block for column in columns_of(page.lines) for block in blocks_of(page, column, body)]
        for page in pages
    ]
    if deck:
        blocks = slides.slides_of(by_page)
    else:
        blocks = headings.find_headings([block for page in by_page for block in page], body)
        blocks, listed[front_matter.PREVIEWS] = front_matter.remove_previews(blocks)
        blocks = joined(_with_levels(blocks, file.bookmarks), body)
    crops = Crops(source.data, body.size)
    items = items_of(blocks, body, crops, name)
    left_out = [
        *((what, _NOT_TEACHING, held) for what, held in listed.items()),
        (*_PICTURE_PAGES, pictured),
        (*_BLANK_PAGES, blank),
        (*_DAMAGED_PAGES, file.damaged),
        (*_SIDEWAYS_TEXT, [page for page in pages if page.sideways]),
    ]
    items += [
        Skipped(_on_pages(what, held), why, place_of(held[0], name))
        for what, why, held in left_out
        if held
    ]
    if heads:
        example = max(heads[:9], key=len)[:60]
        what = Message(
            "{count} running heads and page numbers, such as “{example}”",
            count=len(heads),
            example=example,
        )
        why = Message("they repeat from page to page")
        items.append(Skipped(what, why, Place(name)))
    return Document(items, source.path.stem, crops, title)


def _read(source: Source) -> _File:
    pages, damaged = [], []
    with LOCK:
        document = open_pdf(source)
        try:
            for index in range(len(document)):
                try:
                    pages.append(read_page(document, index))
                    pages[-1].label = document.get_page_label(index).strip()
                except pdfium.PdfiumError:
                    damaged.append(PageLayout(index, index, 0, 0, [], []))
                except UnicodeDecodeError:  # the printed number will do for a broken label
                    continue
            try:
                title = document.get_metadata_value("Title")
            except UnicodeDecodeError:
                title = ""
            return _File(pages, damaged, bookmarks.read_bookmarks(document), title)
        finally:
            document.close()


def _is_picture(page: PageLayout) -> bool:
    area = sum(d.box.width * d.box.height for d in page.drawings if d.photo or d.parts > 1)
    return area > page.width * page.height / 4


def _check_text(file: _File, source: Source) -> None:
    """Refuse a file whose pages are pictures, or whose fonts hide which letters they draw."""
    if len(file.damaged) >= len(file.pages):
        problem = Message("{file} is a damaged PDF: its pages can't be read.", file=source.path)
        raise InputError(Message.joined([problem, DOWNLOAD_AGAIN]))
    texts = [text_of(page.lines) for page in file.pages]
    stamps = {re.sub(r"\d", "", text) for text in texts}  # a scanner's mark, on every page
    scans = sum(
        (not text or (len(text) < 100 and len(stamps) < len(texts) / 2)) and _is_picture(page)
        for page, text in zip(file.pages, texts, strict=True)
    )
    if scans > 0.8 * len(texts) or (not any(texts) and any(p.drawings for p in file.pages)):
        problem = Message(
            "{file} is a scan: its pages are pictures, with no text.", file=source.path
        )
        raise InputError(Message.joined([problem, _OCR]))
    if not any(texts):
        raise InputError(
            Message("{file} has no text on its pages. Check that it is the book.", file=source.path)
        )
    sample = "".join("".join(text[:400] for text in texts[:: len(texts) // 50 + 1]).split())
    if (
        len(sample) > 200
        and sum(c.isalnum() or c == "." or c > "\u036f" for c in sample) < len(sample) / 2
    ):
        problem = Message(
            "{file} has fonts that don't say which letters they draw.", file=source.path
        )
        raise InputError(Message.joined([problem, _OCR]))


def _with_levels(blocks: list[Block], marks: list[bookmarks.Bookmark]) -> list[Block]:
    if outlined := bookmarks.follow(marks, blocks):
        blocks = outlined
    else:
        headings.set_levels(blocks)
    headings.renumber_levels(blocks)
    return blocks


def _title(file: _File) -> str:
    """The stated title if the first pages bear it out: it is often a file's name, or stale."""

    opening = [page for page in file.pages[:4] if page.lines]
    stated = "" if re.search(r"\.[a-z]{2,4}$", file.title) else plain(file.title)
    if len(stated) > 3 and any(stated in plain(text_of(page.lines)) for page in opening):
        return tidy(file.title)
    if not opening or len(file.pages) < 5 or len(text_of(lines := opening[0].lines)) > 400:
        return ""
    largest = max(line.size for line in lines)
    title = text_of([line for line in lines if line.size == largest][:4])
    return tidy(title.replace(BREAK, "-")) if 2 < len(plain(title)) < 100 else ""


def _on_pages(what: Message, pages: list[PageLayout]) -> Message:
    """Add the pages' printed numbers to a name, as in "the index (pages iv–vi, 12)"."""
    runs: list[list[PageLayout]] = []
    for page in pages:
        if runs and runs[-1][-1].index == page.index - 1:
            runs[-1].append(page)
        else:
            runs.append([page])
    ends = [dict.fromkeys(p.label or str(p.sheet + 1) for p in (run[0], run[-1])) for run in runs]
    listed = ", ".join("–".join(pair) for pair in ends[:8]) + ", …" * (len(runs) > 8)
    return Message.plural(
        "{what} (page {pages})", "{what} (pages {pages})", len(pages), what=what, pages=listed
    )
