"""Kiwix's ZIM files, through libzim. It is under the GPL, and so an extra."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from reread.content import Resource
from reread.errors import InputError, needs_extra
from reread.formats.resources.articles import ParsedRecord, Redirect
from reread.formats.resources.page import read_html
from reread.messages import Message


class ZimPage(NamedTuple):
    path: str
    title: str
    html: bytes


class Zim:
    """Its pages and redirects. `share` is how many of them have been read."""

    def __init__(self, path: Path) -> None:
        try:
            from libzim.reader import Archive
        except ImportError:
            raise InputError(
                needs_extra(Message("The ZIM file {file}", file=path), "zim")
            ) from None
        self._path, self.share = path, 0.0
        try:
            self._archive = Archive(path)
            keys = self._archive.metadata_keys
            licence = self._archive.get_metadata("License") if "License" in keys else b""
        except RuntimeError:
            raise self._damaged() from None
        self.licence = licence.decode(errors="replace")

    def __iter__(self) -> Iterator[ZimPage | Redirect]:
        archive = self._archive
        try:
            for number in range(archive.entry_count):
                self.share = number / archive.entry_count
                entry = archive._get_entry_by_id(number)  # libzim has no other way to list them
                item = entry.get_item()
                if not item.mimetype.startswith("text/html"):
                    continue
                if entry.is_redirect:
                    yield Redirect(entry.title, item.title)
                else:
                    path = item.path if archive.has_new_namespace_scheme else item.path[2:]
                    yield ZimPage(
                        path, item.title if item.title != path else "", bytes(item.content)
                    )
        except (RuntimeError, UnicodeError):
            raise self._damaged() from None

    def _damaged(self) -> InputError:
        return InputError(
            Message("{file} is cut short or damaged. Download or copy it again.", file=self._path)
        )


def parse(page: ZimPage | Redirect) -> ParsedRecord:
    if isinstance(page, Redirect):
        return page
    entry = read_html(page.html.decode(errors="replace"), page.path, page.title)
    return replace(entry, id=page.path) if isinstance(entry, Resource) else entry
