"""Open a PDF with PDFium, and say what to do about one that won't open."""

import ctypes
import re
import threading
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from reread import limits
from reread.errors import InputError
from reread.formats.io.source import Source
from reread.formats.io.wording import (
    DOWNLOAD_AGAIN,
)
from reread.messages import Message

LOCK = threading.RLock()
"""PDFium may be entered by one thread at a time, even for different files."""

_STEP = 1024


def open_pdf(source: Source) -> pdfium.PdfDocument:
    """Open a PDF, or say why not. The caller holds `LOCK`, and closes the document."""
    if b"%%EOF" not in source.data.rstrip(b"\0")[-16_384:]:
        # PDFium would read what is there, and the book would lack its last chapters unnoticed.
        problem = Message("{file} is cut short: the end of the PDF is missing.", file=source.path)
        raise InputError(Message.joined([problem, DOWNLOAD_AGAIN]))
    _check_streams(source)
    try:
        document = pdfium.PdfDocument(source.data)
    except pdfium.PdfiumError as error:
        if error.err_code == raw.FPDF_ERR_PASSWORD:
            raise InputError(
                Message(
                    "{file} is locked with a password. Open it with the password, save or print "
                    "it as a PDF without one, and give that copy.",
                    file=source.path,
                )
            ) from None
        if error.err_code == raw.FPDF_ERR_SECURITY:
            raise InputError(
                Message(
                    "{file} is locked by copy protection (DRM). Ask the publisher for a PDF or "
                    "EPUB without it.",
                    file=source.path,
                )
            ) from None
        problem = Message("{file} is a damaged PDF, and can't be opened.", file=source.path)
        raise InputError(Message.joined([problem, DOWNLOAD_AGAIN])) from None
    if len(document) > limits.PAGES.most:
        pages = len(document)
        document.close()
        limits.PAGES.check(pages, source.path)
    return document


def _check_streams(source: Source) -> None:
    """Refuse streams that unpack past the size limit, before PDFium unpacks them whole."""
    data = source.data
    where = Message("A part of {file}, when unpacked,", file=source.path)
    for match in re.finditer(rb"stream\r?\n(?=x)", data):
        unpacker, size = zlib.decompressobj(), 0
        with suppress(zlib.error):
            for start in range(match.end(), len(data), _STEP):
                size += len(unpacker.decompress(data[start : start + _STEP]))
                limits.BYTES.check(size, where)
                if unpacker.eof or size < 100 * (start + _STEP - match.end()):
                    break


@cache
def unchecked(name: str, result: Any = ctypes.c_int) -> Callable[..., Any]:
    """A PDFium function without ctypes' conversion of arguments, which is most of a call's time.

    It takes only `int` for a C int, and ctypes objects for pointers.
    """
    checked = getattr(raw, name)
    function = type(checked)(ctypes.cast(checked, ctypes.c_void_p).value)
    function.restype = result
    return function  # type: ignore[no-any-return]
