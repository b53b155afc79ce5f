"""A slide deck in any format: each slide is a section, and its number is its page."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from reread.content import Place, Skipped
from reread.formats.books.page import PAGE, Walker
from reread.formats.books.stream import Document, Heading, Item
from reread.formats.io.images import Images
from reread.formats.io.source import Source
from reread.formats.markup.html import BLOCKS, parse_html
from reread.messages import Message

_CONTINUED = re.compile(r"(?i)[\s,(–-]+(cont(inued|'d|d)?|forts|fortsetzung|\d+ ?/ ?\d+)\.?\)?$")


class Slide(NamedTuple):
    """One slide, with its `body` and `notes` as HTML."""

    title: str
    body: str
    notes: str
    hidden: bool
    is_cover: bool


def read_deck(slides: Iterable[Slide], source: Source, images: Images) -> Document:
    """Read slides as a book. One with no title, or the last one's, continues that section."""
    items: list[Item] = []
    title = last = ""

    def read(html: str, page: str) -> list[Item]:
        root = parse_html(html, source.path)
        for element in root.iter(*BLOCKS):
            element.set(PAGE, page)
        return Walker(source.path.name, lambda name: images.add("", name)).read(root)

    for number, slide in enumerate(slides, 1):
        place = Place(source.path.name, page=str(number))
        if slide.hidden:
            what = slide.title or Message("slide {number}", number=number)
            items.append(Skipped(what, Message("the slide is hidden"), place))
            continue
        heading = _CONTINUED.sub("", " ".join(slide.title.split())[:300])
        if number == 1 and slide.is_cover:
            title = heading
        elif heading and heading != last:
            items.append(Heading(1, last := heading, place))
        items += read(slide.body, place.page)
        if read(slide.notes, place.page):
            what = Message("the notes of slide {number}", number=number)
            why = Message("speaker notes may hold answers, and students are shown passages")
            items.append(Skipped(what, why, place))
    return Document(
        [*items, *images.skipped()], source.path.stem, images, title or source.path.stem
    )
