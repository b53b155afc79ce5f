"""Zip archives, read in memory and within limits. Nothing is ever unpacked to disk."""

import io
import re
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path

from reread import limits
from reread.errors import InputError
from reread.formats.io.files import Files, damaged, lacking
from reread.formats.io.wording import (
    locked,
)
from reread.messages import Message


class Archive(Files):
    """The files of a zip archive, by their paths in it."""

    def __init__(self, path: Path, data: bytes) -> None:
        self.path = path
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except (zipfile.BadZipFile, NotImplementedError, ValueError):
            raise damaged(self.path) from None
        members = [member for member in self._zip.infolist() if not member.is_dir()]
        limits.FILES.check(len(members), path)
        limits.UNPACKED.check(sum(member.file_size for member in members), path)
        self._members = {member.filename.replace("\\", "/"): member for member in members}
        for name in self._members:
            if re.search(r"^/|^[a-zA-Z]:|(^|/)\.\.(/|$)", name):
                raise InputError(
                    Message(
                        "{file} holds {name!r}, which points outside the archive. Export it again.",
                        file=path,
                        name=name,
                    )
                )
        self.names = [name for name in self._members if not name.startswith("__MACOSX/")]

    def __contains__(self, name: object) -> bool:
        return name in self._members

    def read(self, name: str) -> bytes:
        if name not in self._members:
            raise lacking(self.path, name)
        member = self._members[name]
        limits.BYTES.check(member.file_size, self.path / name)
        if member.flag_bits & 1:
            raise InputError(locked(self.path))
        try:
            with self._zip.open(member) as file:
                return file.read(member.file_size + 1)  # never more than it declared
        except (zipfile.BadZipFile, zlib.error, NotImplementedError, EOFError, OSError, ValueError):
            raise damaged(self.path) from None

    def size(self, name: str) -> int:
        return self._members[name].file_size


def zipped(files: Mapping[str, bytes]) -> bytes:
    """Pack files, given by their names, into a zip archive."""
    with zipfile.ZipFile(archive := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as package:
        for name, data in files.items():
            package.writestr(name, data)
    return archive.getvalue()
