"""A course exported as a Common Cartridge: its modules are chapters, and their pages sections."""

import re
from functools import partial

from reread.content import Skipped
from reread.errors import InputError, LimitError
from reread.formats.banks import qti, sniffing
from reread.formats.books import SUFFIXES
from reread.formats.books.stream import Document, Item
from reread.formats.folders.chapters import Chapters, TocEntry
from reread.formats.io.images import Images
from reread.formats.io.manifest import ManifestResource, read_manifest
from reread.formats.io.source import Source
from reread.messages import Message

_KINDS = {
    "imsdt": Message("it is a discussion"),
    "imswl": Message("it is a link to a web site"),
    "basiclti": Message("it is a link to an outside tool"),
    "assignment": Message("it is an assignment"),
}
_OTHER_KIND = Message("it is no page or document")


def read_document(source: Source, book: str | None) -> Document:
    manifest = read_manifest(source.files)
    pages: list[TocEntry] = []
    skipped = []
    for entry in manifest.outline:
        resource = manifest.resources.get(entry.resource)
        if not entry.resource or (resource and _file(resource)):
            pages.append(TocEntry(_file(resource) if resource else "", entry.depth, entry.title))
        elif not (resource and "qti" in resource.type):
            kind = resource.type if resource else ""
            whys = (why for pattern, why in _KINDS.items() if re.search(pattern, kind))
            skipped.append(Skipped(entry.title, next(whys, _OTHER_KIND)))
    listed = {page.file for page in pages}
    others = [
        TocEntry(file)
        for r in manifest.resources.values()
        if (file := _file(r)) not in listed and file
    ]
    chapters = Chapters(source.files)
    items = [*_quizzes(source, chapters.images), *chapters.follow(pages + others), *skipped]
    return chapters.document(items, manifest.title, manifest.language)


def _quizzes(source: Source, images: Images) -> list[Item]:
    """Read the course's quizzes as the book's own questions, in no section."""
    if not sniffing.has_qti(source):
        return []
    try:
        bank = qti.read_bank(source)
    except LimitError:
        raise
    except InputError as error:
        return [Skipped(Message("the quizzes"), error.message)]
    for name in bank.images:
        images.include(name, partial(bank.images.__getitem__, name))
    return [*bank.exercises, *bank.skipped]


def _file(resource: ManifestResource) -> str:
    """Return a resource's page or document, passing over the file that marks a Canvas export."""
    readable = (name for name in resource.files if name.lower().endswith(SUFFIXES))
    return next((name for name in readable if not name.endswith("canvas_export.txt")), "")
