"""Pictures of parts of pages, drawn only when they are asked for."""

import atexit
import hashlib
import io
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import pypdfium2 as pdfium
from PIL import Image

from reread.errors import InputError
from reread.formats.pdf.engine import LOCK
from reread.formats.pdf.layout import Box, Region
from reread.messages import Message

_TYPE_PIXELS = 20
_MOST_PIXELS = 1100
_MARGIN = 1.5
_LEAST = 8.0
_GREYS = 8


class _Crop(NamedTuple):
    sheet: int
    turns: int
    box: Box


class _Open:
    """Keeps the last page drawn open, since a book's crops are mostly asked for in order."""

    def __init__(self) -> None:
        self._data = b""
        self._document: pdfium.PdfDocument | None = None
        self._page: tuple[int, pdfium.PdfPage] | None = None

    def page(self, data: bytes, index: int) -> pdfium.PdfPage:
        if self._document is None or data is not self._data:
            self.close()
            self._data, self._document = data, pdfium.PdfDocument(data)
        if self._page is None or self._page[0] != index:
            if self._page is not None:
                self._page[1].close()
            self._page = None
            self._page = (index, self._document[index])
        return self._page[1]

    def close(self) -> None:
        with LOCK:
            if self._document is not None:
                self._document.close()
            self._data, self._document, self._page = b"", None, None


_OPEN = _Open()
atexit.register(_OPEN.close)  # or pypdfium2 complains on the way out


class Crops(Mapping[str, bytes]):
    """A book's images. Their names differ between files, so that several files can be one book."""

    def __init__(self, data: bytes, type_size: float) -> None:
        self._data, self._scale = data, _TYPE_PIXELS / type_size
        self._prefix = hashlib.sha256(data).hexdigest()[:10]
        self._crops: dict[str, _Crop] = {}

    def add(self, region: Region) -> str:
        page, (left, top, right, bottom) = region.page, region.box
        box = Box(
            max(min(left - _MARGIN, page.width - _LEAST), 0),
            max(min(top - _MARGIN, page.height - _LEAST), 0),
            min(max(right + _MARGIN, left + _LEAST, _LEAST), page.width),
            min(max(bottom + _MARGIN, top + _LEAST, _LEAST), page.height),
        )
        suffix = "jpg" if region.photo else "png"
        name = f"{self._prefix}-{page.sheet + 1}-{len(self._crops) + 1}.{suffix}"
        self._crops[name] = _Crop(page.sheet, page.turns, box)
        return name

    def __getitem__(self, name: str) -> bytes:
        index, turns, box = self._crops[name]
        scale = min(max(self._scale, 0.5), _MOST_PIXELS / max(box.width, box.height / 1.5, 1))
        with LOCK:
            try:
                page = _OPEN.page(self._data, index)
                page.set_rotation(90 * turns)
                width, height = page.get_size()
                crop = (box.left, height - box.bottom, width - box.right, box.top)
                bitmap = page.render(scale, crop=crop, draw_annots=False, rev_byteorder=True)
            except (pdfium.PdfiumError, ValueError):
                raise InputError(
                    Message("Page {number} of the PDF can't be drawn.", number=index + 1)
                ) from None
            picture = bitmap.to_pil().convert("RGB")
            bitmap.close()
        return _encode(picture, name.endswith("jpg"))

    def __contains__(self, name: object) -> bool:
        return name in self._crops

    def __iter__(self) -> Iterator[str]:
        return iter(self._crops)

    def __len__(self) -> int:
        return len(self._crops)


def _encode(picture: Image.Image, photo: bool) -> bytes:
    """Encode a photo as JPEG, and type or a diagram as a PNG with few colours."""
    out = io.BytesIO()
    if photo:
        picture.save(out, "JPEG", quality=70)
        return out.getvalue()
    red, green, blue = picture.split()
    if red.tobytes() == green.tobytes() == blue.tobytes():
        step = 255 / (_GREYS - 1)
        few = red.point([round(value / step) for value in range(256)])
        few.putpalette([round(grey * step) for grey in range(_GREYS) for _ in "RGB"])
    else:
        few = picture.quantize(64, Image.Quantize.FASTOCTREE)
    few.save(out, "PNG", compress_level=3)
    return out.getvalue()
