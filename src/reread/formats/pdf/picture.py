"""Draw a figure that is saved as a PDF, since browsers show no PDF as a picture."""

import io

import pypdfium2 as pdfium
from PIL import Image

from reread.errors import InputError
from reread.formats.io.source import Source
from reread.formats.pdf.engine import LOCK, open_pdf

_LONGEST_SIDE = 1200
_MOST_PIXELS_FOR_A_POINT = 2.0


def first_page_as_png(source: Source) -> bytes:
    """Draw a PDF's first page. A damaged figure is a blank picture, and doesn't stop its book."""
    picture = Image.new("L", (1, 1), "white")
    with LOCK:
        try:
            with open_pdf(source) as document:
                page = document[0]
                scale = min(_MOST_PIXELS_FOR_A_POINT, _LONGEST_SIDE / max(*page.get_size(), 1))
                picture = page.render(scale=scale).to_pil().copy()
        except (InputError, pdfium.PdfiumError, ValueError):
            pass
    saved = io.BytesIO()
    picture.save(saved, "PNG")
    return saved.getvalue()
