"""The pages that a Docsify site's sidebars list."""

import posixpath
import re
from collections.abc import Iterator

from reread import limits
from reread.formats.folders.chapters import TocEntry
from reread.formats.io.files import Files
from reread.formats.io.source import Source

_ITEM = re.compile(r"( *)(?:[-*+]|\d+\.) +(.+)|()(\[.+)")
_LINK = re.compile(r"\[(.{1,300}?)\]\(<?([^()<>\"']*)")


def docsify_pages(files: Files, sidebar: str) -> list[TocEntry]:
    """List the pages in order. A subfolder's own sidebar adds its pages below the first there."""
    entries = list(_entries(files, sidebar, sidebar))
    listed = {entry.file for entry in entries}
    sidebars = {sidebar}
    pages = []
    for entry in entries:
        pages.append(entry)
        own = posixpath.join(posixpath.dirname(entry.file), "_sidebar.md")
        if entry.file and own not in sidebars and own in files:
            sidebars.add(own)
            inner = (p for p in _entries(files, own, sidebar) if p.file and p.file not in listed)
            pages += [page._replace(depth=entry.depth + 1) for page in inner]
    return pages


def _entries(files: Files, sidebar: str, root: str) -> Iterator[TocEntry]:
    text = Source.of(files, sidebar).text.expandtabs(4)
    text = re.sub(r"<!--(?:(?!<!--).)*?-->", "", text, flags=re.S)
    indents: list[int] = []
    for item in filter(None, map(_ITEM.fullmatch, text.split("\n"))):
        indent, label = len(item[1] or ""), item[2] or item[4]
        indents = [*(outer for outer in indents if outer < indent), indent]
        limits.NESTING.check(len(indents), files.path / sidebar)
        link = _LINK.search(label)
        if not link:
            yield TocEntry("", len(indents), label.strip("*_ "))
        elif not re.match(r"\w+:|//", link[2]):
            file = _page(files, link[2].strip(), (root, sidebar))
            yield TocEntry(file, len(indents), link[1].strip("*_ "))


def _page(files: Files, link: str, bases: tuple[str, ...]) -> str:
    """The file that a link opens. It may leave out ".md", and a folder stands for its README."""
    path = re.split("[#?]", link.removeprefix("#/"))[0].lstrip("/")
    names = (path, f"{path}.md", posixpath.join(path, "README.md"))
    found = (files.find(base, name) for base in bases for name in names)
    return next(filter(None, found), path)
