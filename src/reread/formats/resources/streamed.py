"""Files too large for memory, read as a stream whether or not they are compressed."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from reread.errors import InputError
from reread.formats.io.files import reading
from reread.messages import Message

_OPENERS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}


class StreamedFile:
    """A plain, gzip, bzip2 or xz file. `share` is how much of it has been read."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with reading(path):
            with path.open("rb") as file:
                mark = file.read(6)
            self.size = path.stat().st_size
        self.opener = next((o for sign, o in _OPENERS.items() if mark.startswith(sign)), None)
        self._file: IO[bytes] | None = None

    @property
    def share(self) -> float:
        return self._file.tell() / max(self.size, 1) if self._file else 1.0

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with self.path.open("rb") as self._file:
            try:
                yield self.opener(self._file) if self.opener else self._file
            except (EOFError, OSError, zlib.error, lzma.LZMAError):
                raise InputError(
                    Message(
                        "{file} is cut short or damaged, {percent}% of the way in. Download or "
                        "copy it again.",
                        file=self.path,
                        percent=round(100 * self.share),
                    )
                ) from None
            finally:
                self._file = None
