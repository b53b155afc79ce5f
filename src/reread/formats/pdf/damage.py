"""Find the pages whose content is damaged. PDFium reads such a page up to the damage, silently."""

import re
import zlib

import pypdfium2 as pdfium
from pypdfium2 import raw

from reread import limits

_STREAM = re.compile(rb"stream\r?\n(?=x)")
_OPERATORS = re.compile(rb"[\t\n\r -~]*?\b(?:BT|cm|Tf|re)\s")
_START = 400


def cut_short(data: bytes, document: pdfium.PdfDocument) -> set[int]:
    """Return the pages that a broken stream draws on: they change when it is blanked out."""
    broken = _broken_streams(data)
    if not broken:
        return set()
    blanked = bytearray(data)
    for start, end in broken:
        blanked[start:end] = zlib.compress(b" ").ljust(end - start)[: end - start]
    try:
        without = pdfium.PdfDocument(bytes(blanked))
    except pdfium.PdfiumError:
        return set()
    try:
        indexes = range(len(document))
        return {at for at in indexes if _objects(document, at) != _objects(without, at)}
    finally:
        without.close()


def _broken_streams(data: bytes) -> list[tuple[int, int]]:
    """Find the streams that start as a page's content does, and don't unpack to their end."""
    broken, end = [], 0
    while match := _STREAM.search(data, end):
        if (end := data.find(b"endstream", match.end())) < 0:
            break
        if _is_broken(memoryview(data)[match.end() : end]):
            broken.append((match.end(), end))
    return broken


def _is_broken(stream: memoryview) -> bool:
    unpacker, start = zlib.decompressobj(), b""
    try:
        start = zlib.decompressobj().decompress(stream[: 4 * _START], _START)
        if not _OPERATORS.match(start):
            return False
        content = unpacker.decompress(stream, limits.BYTES.most)
    except zlib.error:
        return bool(start)
    # Some programs leave the checksum out, but they end with a whole operator.
    return not unpacker.eof and not content.rstrip().endswith((b"ET", b"Q", b"EMC"))


def _objects(document: pdfium.PdfDocument, index: int) -> int:
    try:
        page = document[index]
    except pdfium.PdfiumError:
        return 0
    try:
        return int(raw.FPDFPage_CountObjects(page.raw))
    finally:
        page.close()
