"""A course exported as a Common Cartridge: its modules are chapters, and their pages sections."""

import re
from functools import partial

from reread.content import Skipped
from reread.errors import InputError, LimitError
from reread.formats.banks import qti, signs
from reread.formats.books import SUFFIXES
from reread.formats.books.chapters import Chapters, Page
from reread.formats.books.stream import Document, Item
from reread.formats.io.files import Images
from reread.formats.io.manifest import Resource, read_manifest
from reread.formats.io.source import Source

_KINDS = {
    "imsdt": "it is a discussion",
    "imswl": "it is a link to a web site",
    "basiclti": "it is a link to an outside tool",
    "assignment": "it is an assignment",
}


def read_document(source: Source, book: str | None) -> Document:
    manifest = read_manifest(source.files)
    pages: list[Page] = []
    skipped = []
    for entry in manifest.outline:
        resource = manifest.resources.get(entry.resource)
        if not entry.resource or (resource and _file(resource)):
            pages.append(Page(_file(resource) if resource else "", entry.depth, entry.title))
        elif not (resource and "qti" in resource.type):
            kind = resource.type if resource else ""
            whys = (why for pattern, why in _KINDS.items() if re.search(pattern, kind))
            skipped.append(Skipped(entry.title, next(whys, "it is no page or document")))
    listed = {page.file for page in pages}
    others = [
        Page(file) for r in manifest.resources.values() if (file := _file(r)) not in listed and file
    ]
    chapters = Chapters(source.files)
    items = [*_quizzes(source, chapters.images), *chapters.follow(pages + others), *skipped]
    return chapters.document(items, manifest.title, manifest.language)


def _quizzes(source: Source, images: Images) -> list[Item]:
    """The course's quizzes are the book's own questions. They come first, in no section."""
    if not signs.has_qti(source):
        return []
    try:
        bank = qti.read_bank(source)
    except LimitError:
        raise
    except InputError as error:
        return [Skipped("the quizzes", str(error))]
    for name in bank.images:
        images.include(name, partial(bank.images.__getitem__, name))
    return [*bank.exercises, *bank.skipped]


def _file(resource: Resource) -> str:
    """Its page or document. Canvas marks each export with a text file that is neither."""
    readable = (name for name in resource.files if name.lower().endswith(SUFFIXES))
    return next((name for name in readable if not name.endswith("canvas_export.txt")), "")
