"""The files that a book's source pulls in. Only the book's own can be, and only so many."""

import posixpath
import re
from collections.abc import Iterable, Sequence

from reread import limits
from reread.content import Place, Skipped
from reread.errors import InputError
from reread.formats.io.files import Files
from reread.formats.io.source import Source
from reread.messages import Message

_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\xad\ud800-\udfff\ufdd0-\ufdef\ufffe\uffff]")
_COST_OF_A_FILE = 1000
_COST_OF_A_REPEAT = 10_000


def text_of_source(source: Source) -> str:
    """A file's text, without the characters that an element can't hold."""
    return _CONTROLS.sub("", source.text) if source.data else ""


def locate(files: Files, folders: Iterable[str], names: Sequence[str]) -> str:
    """The first of `names` in the first of `folders` that has it, or "". None is hidden."""
    for folder in folders:
        for name in names:
            path = posixpath.normpath(posixpath.join(folder, name))
            if not re.search(r"^/|(^|/)\.", path) and path in files:
                return path
    return ""


def not_included(name: str, place: Place) -> Skipped:
    what = Message("the included file {name}", name=name[:80])
    return Skipped(
        what, Message("it is missing, or links to a file outside the book's folder"), place
    )


class Includes:
    """Opens included files, and refuses a loop or too much text."""

    def __init__(self, files: Files) -> None:
        self.files = files
        self.opened: dict[str, Source] = {}
        self._cost = 0

    def open(self, name: str, within: Sequence[str] = ()) -> Source:
        """Open a file that the last of `within` includes, which the one before it includes."""
        if name in within:
            raise InputError(
                Message(
                    "{file} includes itself, by way of {other}. Remove that include.",
                    file=self.files.path / name,
                    other=within[-1],
                )
            )
        limits.NESTING.check(len(within), self.files.path / name)
        self._cost += self.files.size(name)
        self._cost += _COST_OF_A_REPEAT if name in self.opened else _COST_OF_A_FILE
        limits.INCLUDED.check(self._cost, self.files.path)
        if name not in self.opened:
            self.opened[name] = Source.of(self.files, name)
        return self.opened[name]

    def text(self, name: str, within: Sequence[str] = ()) -> str:
        return text_of_source(self.open(name, within))
