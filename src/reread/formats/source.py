"""A user's file or folder: its bytes, its text, and the files that a book may reach from it."""

import os
import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from reread import limits
from reread.content import Skipped
from reread.errors import InputError

if TYPE_CHECKING:
    from reread.formats.archive import Archive
    from reread.formats.files import Files

Container = Literal["folder", "pdf", "zip", "office", "text"]

_MARKS: dict[bytes, Container] = {
    b"%PDF-": "pdf",
    b"PK\x03\x04": "zip",
    b"\xd0\xcf\x11\xe0": "office",
}
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "mac-roman"),
    *("gb18030", "big5", "cp932", "cp949"),
)
_IMAGE_SUFFIXES = {".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".avif", ".bmp"}


class Source:
    """A path whose content is read once, however many formats look at it."""

    def __init__(self, path: Path, data: bytes | None = None) -> None:
        """With `data`, `path` only names the content in messages."""
        self.path = path
        self.is_folder = data is None and os.path.isdir(path)  # noqa: PTH112 (is_dir can raise)
        if data is not None:
            self.data = data

    @cached_property
    def container(self) -> Container:
        if self.is_folder:
            return "folder"
        return next((kind for mark, kind in _MARKS.items() if self.data.startswith(mark)), "text")

    @cached_property
    def archive(self) -> "Archive":
        from reread.formats.archive import Archive

        return Archive(self.path, self.data)

    def member(self, name: str) -> "Source":
        """One file of a zip archive."""
        return self.archive.source(name)

    @cached_property
    def files(self) -> "Files":
        """What a folder or a zip archive holds."""
        from reread.formats.files import Folder

        return Folder(self.path) if self.is_folder else self.archive

    @cached_property
    def home(self) -> "tuple[Files, str]":
        """The files that this one's links may reach, and its own name among them."""
        from reread.formats.files import Folder

        return Folder(self.path.parent), self.path.name

    @cached_property
    def data(self) -> bytes:
        try:
            limits.BYTES.check(self.path.stat().st_size, self.path)
            with self.path.open("rb") as file:
                data = file.read(limits.BYTES.most + 1)  # a pipe has no size to ask for
        except FileNotFoundError:
            raise InputError(f"{self.path} doesn't exist. Check the name and folder.") from None
        except OSError as error:
            raise InputError(
                f"{self.path} can't be read ({error.strerror}). Check its name and permissions, "
                "and close any program that has it open."
            ) from None
        limits.BYTES.check(len(data), self.path)
        return data

    @cached_property
    def text(self) -> str:
        """The decoded content, with every line ending as a line feed."""
        from chardet import detect

        found = detect(self.data, include_encodings=_ENCODINGS, max_bytes=len(self.data) + 1)
        text = self.data.decode(found["encoding"] or "ascii", errors="replace")
        if not found["encoding"] or "\0" in text:
            raise InputError(
                f"{self.path} holds binary data, not text. "
                "Give a book as Markdown or OpenStax CNXML, and questions as CSV."
            )
        return text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")


def inside(root: Path, path: Path) -> Path | None:
    """The real path of a file, unless `..` or a symbolic link takes it out of the folder `root`."""
    try:
        real = path.resolve()
        return real if real.is_relative_to(root.resolve()) and real.is_file() else None
    except (OSError, RuntimeError, ValueError):
        return None


def files_under(root: Path, suffixes: tuple[str, ...]) -> list[Path]:
    """A folder's files in reading order: an index first, and chapter 2 before chapter 10."""
    found: list[Path] = []
    seen = 0
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if name[0] not in "._" and name != "node_modules"]
        seen += len(names) + 1
        limits.FILES.check(seen, root)
        found += [Path(folder, n) for n in names if n.lower().endswith(suffixes) and n[0] != "."]
    return sorted(found, key=lambda path: _reading_order(path.relative_to(root)))


def _reading_order(path: Path) -> list[list[str | int]]:
    stem = "" if path.stem.lower() in ("index", "_index", "readme") else path.stem
    return [
        [int(piece) if i % 2 else piece for i, piece in enumerate(re.split(r"(\d+)", part.lower()))]
        for part in (*path.parent.parts, stem, "" if stem else path.name)
    ]


class Images(Mapping[str, bytes]):
    """A book's pictures by their path in its folder, read only when asked for."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._paths: dict[str, Path] = {}
        self._missing: list[str] = []

    def add(self, folder: Path, reference: str) -> str:
        """The name to use for a picture, or "" if it is not in the book's own folder."""
        path = inside(self._root, folder / reference)
        if path is None or path.suffix.lower() not in _IMAGE_SUFFIXES:
            self._missing.append(reference)
            return ""
        name = path.relative_to(self._root.resolve()).as_posix()
        self._paths[name] = path
        return name

    def skipped(self) -> list[Skipped]:
        """One note for all the pictures that could not be added."""
        if not self._missing:
            return []
        more = f" and {len(self._missing) - 1} more" if len(self._missing) > 1 else ""
        why = "not found in the book's own folder; captions are kept"
        return [Skipped(f"the picture {self._missing[0][:80]}{more}", why)]

    def __getitem__(self, name: str) -> bytes:
        return Source(self._paths[name]).data

    def __contains__(self, name: object) -> bool:
        return name in self._paths

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)
