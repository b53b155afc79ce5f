"""Stream the lines of a large text file or download."""

import gzip
import io
import zlib
from collections.abc import Iterator
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from reread.errors import ModelError
from reread.messages import Message


def lines_of(source: str) -> Iterator[str]:
    """From a path or a web address. A name that ends in .gz is unpacked on the way."""
    is_url = source.startswith(("https://", "http://"))
    try:
        with urlopen(source, timeout=60) if is_url else Path(source).open("rb") as raw:
            unpacked = gzip.GzipFile(fileobj=raw) if source.endswith(".gz") else raw
            yield from io.TextIOWrapper(unpacked, "utf-8-sig")
    except (EOFError, zlib.error, gzip.BadGzipFile, UnicodeError, HTTPException):
        raise ModelError(
            Message("{file} is cut short or damaged. Download it again.", file=source)
        ) from None
    except OSError as error:
        raise ModelError(
            Message(
                "{file} can't be read ({cause}). Check its name.", file=source, cause=str(error)
            )
        ) from None
