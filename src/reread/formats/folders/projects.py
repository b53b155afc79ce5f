"""Books whose order stands in a file of its own, such as mdBook's, Quarto's and bookdown's."""

import posixpath
import re
import tomllib
from collections.abc import Iterator
from typing import Any

from reread import limits
from reread.content import Place, Skipped
from reread.errors import InputError
from reread.formats.books import MARKDOWN_SUFFIXES, project_file
from reread.formats.books.stream import Document, Heading, Item
from reread.formats.folders.bookdown import bookdown_files
from reread.formats.folders.chapters import UNLISTED, Chapters, TocEntry
from reread.formats.folders.docsify import docsify_pages
from reread.formats.io.files import Files, is_hidden
from reread.formats.io.source import Source
from reread.messages import Message

_SUMMARY_LINK = re.compile(r"([ \t]*)([-*+] +)?\[(.{1,300}?)\]\(<?([^()<>]*)>?\)\s*")
_PAGE_SUFFIXES = (*MARKDOWN_SUFFIXES, ".ipynb", ".rst")


def read_document(source: Source, book: str | None) -> Document:
    files = source.files
    name = project_file(source)
    chapters = Chapters(files)
    if name.endswith(("_bookdown.yml", ".Rmd")):
        settings = (
            _mapping(_yaml(files, name)) if name.endswith(".yml") and files.size(name) else {}
        )
        pages = [TocEntry(file) for file in bookdown_files(files, settings)]
        items, title = _joined(chapters, pages)
        language = ""
    else:
        pages, title, language = _contents(files, name)
        items = chapters.follow(pages)
    listed = {page.file for page in pages}
    others = [n for n in files.names if n.endswith(_PAGE_SUFFIXES) and not is_hidden(n)]
    items += [
        Skipped(n, UNLISTED, Place(n)) for n in others if n not in listed and "SUMMARY" not in n
    ]
    return chapters.document(items, title, language)


def _contents(files: Files, name: str) -> tuple[list[TocEntry], str, str]:
    """The pages, title and language that the file `name` gives."""
    if name.endswith("_sidebar.md"):
        return docsify_pages(files, name), "", ""
    reader = _mdbook if name.endswith((".toml", ".md")) else _from_yaml
    return reader(files, name)


def _joined(chapters: Chapters, pages: list[TocEntry]) -> tuple[list[Item], str]:
    """Read files as one text, as bookdown does, with the first's title. Parts add no depth."""
    limits.FILES.check(len(pages), chapters.files.path)
    documents = [chapters.read(page.file) for page in pages]
    items = [
        item
        for document in documents
        for item in document.items
        if not (isinstance(item, Heading) and item.title.startswith(("(PART", "(APPENDIX)")))
    ]
    limits.PASSAGES.check(len(items), chapters.files.path)
    return items, documents[0].title if documents else ""


def _beside(base: str, name: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(base), name))


def _mdbook(files: Files, name: str) -> tuple[list[TocEntry], str, str]:
    """Read an mdBook's pages, title and language, with the numbers that mdBook would print."""
    try:
        settings = tomllib.loads(Source.of(files, name).text) if name.endswith(".toml") else {}
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise _unreadable(files.path / name, error) from None
    about = _mapping(settings.get("book"))
    unnumbered = _mapping(_mapping(settings.get("output")).get("html")).get("no-section-label")
    summary = (
        _beside(name, f"{about.get('src', 'src')}/SUMMARY.md") if name.endswith(".toml") else name
    )
    pages: list[TocEntry] = []
    counts: list[tuple[int, int]] = []  # the indent and the count at each depth
    text = re.sub(r"<!--(?:(?!<!--).)*?-->", "", Source.of(files, summary).text, flags=re.S)
    for entry in filter(None, map(_SUMMARY_LINK.fullmatch, text.split("\n"))):
        file = entry[4] and (files.find(summary, entry[4]) or entry[4])
        if not entry[2]:
            pages.append(TocEntry(file, 1, entry[3]))
            continue
        indent, count = len(entry[1].expandtabs(4)), 0
        while counts and counts[-1][0] >= indent:
            count = counts.pop()[1]
        counts.append((indent, count + 1))
        limits.NESTING.check(len(counts), files.path / summary)
        number = "" if unnumbered else ".".join(str(count) for _, count in counts)
        pages.append(TocEntry(file, len(counts), entry[3].replace("`", ""), number))
    return pages, str(about.get("title", "")), str(about.get("language", ""))


def _from_yaml(files: Files, name: str) -> tuple[list[TocEntry], str, str]:
    whole = _yaml(files, name)
    about = _mapping(whole)
    if name.endswith("_toc.yml"):
        settings = _beside(name, "_config.yml")
        about = _mapping(_yaml(files, settings)) if settings in files else {}
        root = [{"file": whole["root"]}] if "root" in _mapping(whole) else []
        pages = list(_pages(files, name, [*root, whole], 1))
    elif "episodes" in about or name.endswith(("config.yaml", "_config.yml")):
        folder = "episodes" if name.endswith(".yaml") else "_episodes"
        base = _beside(name, f"{folder}/index")
        pages = list(_pages(files, base, about.get("episodes") or [{"glob": "*"}], 1))
    else:
        about = _mapping(about.get("book") or about.get("project")) | {
            "lang": about.get("lang", "")
        }
        pages = list(_pages(files, name, [{k: v for k, v in about.items() if k != "title"}], 1))
    return pages, str(about.get("title", "")), str(about.get("lang") or about.get("language", ""))


def _pages(files: Files, base: str, entry: object, depth: int) -> Iterator[TocEntry]:
    """List the pages of a YAML table of contents. Parts and captions add no depth."""
    if isinstance(entry, list):
        yield from (page for inner in entry for page in _pages(files, base, inner, depth))
        return
    fields = {"file": entry} if isinstance(entry, str) else _mapping(entry)
    if file := fields.get("file"):
        found = (files.find(base, f"{file}{suffix}") for suffix in ("", *_PAGE_SUFFIXES))
        yield TocEntry(next(filter(None, found), str(file)), depth, str(fields.get("title", "")))
    elif pattern := fields.get("glob") or fields.get("pattern"):
        names = files.glob(_beside(base, str(pattern)))
        yield from (TocEntry(name, depth) for name in names if name.endswith(_PAGE_SUFFIXES))
    for key in (
        "parts",
        "subtrees",
        "toc",
        "chapters",
        "sections",
        "entries",
        "children",
        "appendices",
    ):
        yield from _pages(files, base, fields[key], depth + bool(file)) if key in fields else ()


def _mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _yaml(files: Files, name: str) -> Any:
    """Load YAML as strings, lists and mappings. Aliases, which can be endless, are ignored."""
    import yaml

    class Loader(yaml.BaseLoader):
        depth = 0

        def compose_node(self, parent: Any, index: Any) -> Any:
            if self.check_event(yaml.AliasEvent):
                self.get_event()  # type: ignore[no-untyped-call]
                return yaml.ScalarNode("", "")
            self.depth += 1
            limits.NESTING.check(self.depth, files.path / name)
            node = super().compose_node(parent, index)
            self.depth -= 1
            return node

    limits.SETTINGS.check(files.size(name), files.path / name)
    try:
        return yaml.load(Source.of(files, name).text, Loader)
    except yaml.YAMLError as error:
        raise _unreadable(files.path / name, error) from None


def _unreadable(file: object, error: Exception) -> InputError:
    reason = " ".join(str(error).split())[:200]
    return InputError(
        Message("{file} can't be read ({reason}). Correct it.", file=file, reason=reason)
    )
