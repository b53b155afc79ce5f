"""A user's file or folder: its bytes, its text, and the files that a book may reach from it."""

import os
import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path

from reread import limits
from reread.errors import InputError

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "cp1250", "cp1251"]
_IMAGE_SUFFIXES = {".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".avif", ".bmp"}


class Source:
    """A path whose content is read once, however many formats look at it."""

    def __init__(self, path: Path) -> None:
        self.path = path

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
        from charset_normalizer import from_bytes

        match = from_bytes(self.data, cp_isolation=_ENCODINGS, threshold=1.0).best()
        if match is None or "\0" in (text := str(match)):
            raise InputError(
                f"{self.path} is a binary file, or text in an unknown encoding. "
                "Save it as UTF-8: a book as Markdown, questions as CSV."
            )
        return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def inside(root: Path, path: Path) -> Path | None:
    """The real path, unless `..` or a symbolic link takes it out of the folder `root`."""
    try:
        real = path.resolve()
    except (OSError, RuntimeError, ValueError):
        return None
    return real if real.is_relative_to(root.resolve()) else None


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

    def add(self, folder: Path, reference: str) -> str:
        """The name to use for a picture, or "" if it is not in the book's own folder."""
        path = inside(self._root, folder / reference)
        if path is None or path.suffix.lower() not in _IMAGE_SUFFIXES or not os.path.isfile(path):  # noqa: PTH113 (never raises)
            return ""
        name = path.relative_to(self._root.resolve()).as_posix()
        self._paths[name] = path
        return name

    def __getitem__(self, name: str) -> bytes:
        return Source(self._paths[name]).data

    def __contains__(self, name: object) -> bool:
        return name in self._paths

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)
