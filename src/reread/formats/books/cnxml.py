"""OpenStax books: a repository, a collection file or a single module.

The files hold no numbers; OpenStax adds them in print. Chapters count on through units, a
chapter's introduction has no number, and modules after the last chapter are lettered appendices.
"""

from collections.abc import Iterator
from pathlib import Path

from reread import limits
from reread.content import Place, Skipped
from reread.errors import InputError
from reread.formats.books.cnxml_module import ModuleReader
from reread.formats.books.cnxml_text import Renderer, classes
from reread.formats.books.stream import Document, Heading, Item
from reread.formats.source import Images, Source, inside
from reread.formats.xml import Element, name_of, parse_xml, text_of

_CHAPTER, _SECTION = 1, 2


def read_document(source: Source, book: str | None) -> Document:
    path = _choose(source.path, book) if source.is_folder else source.path
    top = parse_xml(source if path == source.path else Source(path))
    if name_of(top) not in ("collection", "document"):
        raise InputError(f"{path} is no CNXML collection or module. Name the book's folder.")
    language = text_of(top.find("{*}metadata/{*}language"))
    reader = _Repository(_root_of(path.resolve(), source.path), language)
    if name_of(top) == "collection":
        items = list(reader.collection(top))
    else:
        items = list(reader.module(top, path.resolve(), _SECTION, ""))
    items += reader.images.skipped()
    return Document(items, path.stem, reader.images, _title(top), language, _SECTION)


def _root_of(path: Path, given: Path) -> Path:
    """The repository that a collection or module file lies in."""
    if path.parent.name == "collections":
        return path.parents[1]
    if path.parent.parent.name == "modules":
        return path.parents[2]
    return given.resolve() if given.is_dir() else path.parent


def _choose(folder: Path, book: str | None) -> Path:
    found = [*folder.glob("collections/*.xml"), *folder.glob("*collection.xml")]
    paths = [path for path in sorted(found) or [folder / "index.cnxml"] if inside(folder, path)]
    if not paths:
        raise InputError(f"{folder} links to a book outside itself. Name that book's folder.")
    if len(paths) == 1:
        return paths[0]
    names = {path: (path.name.split(".")[0], _title(parse_xml(Source(path)))) for path in paths}
    wanted = (book or "").casefold()
    exact = [path for path, known in names.items() if wanted in map(str.casefold, known)]
    partial = [path for path, known in names.items() if wanted in " ".join(known).casefold()]
    if book and len(exact or partial) == 1:
        return (exact or partial)[0]
    listing = "; ".join(f"{slug} ({title})" for slug, title in names.values())
    problem = f"has no single book named {book!r}" if book else f"holds {len(paths)} books"
    raise InputError(f"{folder} {problem}. Choose one with --book: {listing}.")


def _title(element: Element) -> str:
    return text_of(element.find("{*}title")) or text_of(element.find("{*}metadata/{*}title"))


class _Repository:
    def __init__(self, root: Path, language: str) -> None:
        self._root, self._language = root, language
        self._titles: dict[str, str] = {}
        self._chapters = self._bytes = 0
        self.images = Images(root)

    def collection(self, collection: Element) -> Iterator[Item]:
        entries = collection.findall("{*}content/*")
        limits.FILES.check(len(collection.findall(".//{*}module")), self._root)
        groups = [i for i, entry in enumerate(entries) if name_of(entry) == "subcollection"]
        appendices = 0
        for i, entry in enumerate(entries):
            if name_of(entry) == "subcollection":
                yield from self._group(entry)
                continue
            document, path = self._load(entry.get("document", ""))
            if "preface" in classes(document):
                why = "a preface is about the book, not its subject"
                yield Skipped(_title(document), why, self._place(path))
            elif "appendix" in classes(document) or (groups and i > groups[-1]):
                yield from self.module(document, path, _CHAPTER, chr(ord("A") + appendices % 26))
                appendices += 1
            else:
                yield from self.module(document, path, _CHAPTER if groups else _SECTION, "")

    def _group(self, group: Element) -> Iterator[Item]:
        """A chapter, or a unit of chapters."""
        is_unit = group.find("{*}content/{*}subcollection") is not None
        if not is_unit:
            self._chapters += 1
            yield Heading(_CHAPTER, _title(group), Place(), str(self._chapters))
        sections = 0
        for entry in group.iterfind("{*}content/*"):
            if name_of(entry) == "subcollection":
                yield from self._group(entry)
                continue
            document, path = self._load(entry.get("document", ""))
            if is_unit or "introduction" in classes(document):
                yield from self.module(document, path, _CHAPTER if is_unit else _SECTION, "")
            else:
                sections += 1
                yield from self.module(document, path, _SECTION, f"{self._chapters}.{sections}")

    def module(self, document: Element, path: Path, level: int, number: str) -> Iterator[Item]:
        place = self._place(path)
        renderer = Renderer(document, path.parent, self.images, self._title_of, self._language)
        module = text_of(document.find("{*}metadata/{*}content-id")) or path.parent.name
        yield Heading(level, _title(document), place, number)
        yield from ModuleReader(renderer, module, place.file).read(document, _SECTION + 1)

    def _place(self, path: Path) -> Place:
        return Place(path.relative_to(self._root).as_posix(), 1)

    def _path(self, module: str) -> Path | None:
        for folder in (self._root / "modules" / module, self._root / module):
            if path := inside(self._root, folder / "index.cnxml"):
                return path
        return None

    def _load(self, module: str) -> tuple[Element, Path]:
        if (path := self._path(module)) is None:
            raise InputError(
                f"{self._root} has no modules/{module}/index.cnxml of its own, which the "
                "collection names. Download the whole repository again."
            )
        source = Source(path)
        self._bytes += len(source.data)
        limits.BYTES.check(self._bytes, self._root)
        document = parse_xml(source)
        self._titles[module] = _title(document)
        return document, path

    def _title_of(self, module: str) -> str:
        """The title of a module that a link names, or "" if it is in another book."""
        if module not in self._titles:
            path = self._path(module)
            self._titles[module] = _title(parse_xml(Source(path))) if path else ""
        return self._titles[module]
