"""Estimate how many lines something takes on paper, in the print style of sheet.css."""

import io
import re
import unicodedata
from functools import lru_cache
from html import unescape
from math import ceil

from reread.reports.embedding import CROP, Pictures

LINES_ON_A_PAGE = 54  # of A4 or Letter

_LETTERS_ON_A_LINE = 90  # in the widest of the usual fonts
_PIXELS_ON_A_LINE = 17.3
_PIXELS_ACROSS = 650
_CROP_SCALE = 2 / 3
_TALLEST_FIGURE = 8.5  # lines
_MAYBE_WIDE = re.compile(r"[^\0-\u10ff]")
_BLOCK = re.compile(r"</?(?:p|div|li|tr|br|figcaption|caption|dt|dd|h\d)\b[^>]*>")
_ROW = re.compile(r"<tr\b[^>]*>(.*?)</tr>", re.DOTALL)
_CELL_BLOCK = re.compile(r"</?(?:p|div)\b[^>]*>")  # cells stand side by side
_DISPLAYED = re.compile(r'<math[^<>]* display="block".*?</math>', re.DOTALL)
_LISTING = re.compile(r"<pre>(.*?)</pre>", re.DOTALL)
_PICTURE = re.compile(r'<img(?: [\w-]+="[^"]*")*>')


def lines_of_text(text: str, size: float = 1) -> int:
    wide = sum(unicodedata.east_asian_width(letter) == "W" for letter in _MAYBE_WIDE.findall(text))
    return ceil(size * (len(text) + wide) / _LETTERS_ON_A_LINE)


def lines_of_html(html: str, pictures: Pictures) -> float:
    """Estimate the height of sanitised HTML, with its formulas, listings, tables and pictures."""
    lines = _lines_without_pictures(html)
    for tag in _PICTURE.findall(html):
        source = re.search(r' src="([^"]*)"', tag)
        if source and (data := pictures(name := unescape(source[1]))):
            is_type = bool(CROP.fullmatch(name)) and "<figure" not in html
            lines += _lines_of_picture(data, is_type)
        elif description := re.search(r' alt="([^"]*)"', tag):
            lines += lines_of_text(description[1])
    return lines


@lru_cache(maxsize=4096)
def _lines_without_pictures(html: str) -> float:
    html = _ROW.sub(lambda row: f"<tr>{_CELL_BLOCK.sub(' ', row[1])}</tr>", html)
    lines = 0.3 * bool(html) + 0.35 * html.count("<tr") + 0.5 * html.count("<table")
    for formula in _DISPLAYED.findall(html):
        height = 2 if "<mfrac" in formula else 1.2
        lines += 0.5 + height * max(1, formula.count("<mtr"))
    for listing in _LISTING.findall(html):
        rows = _plain(listing.replace("<br>", "\n")).strip().split("\n")
        lines += 0.3 + sum(lines_of_text(row) or 1 for row in rows)
    rest = _PICTURE.sub("", _LISTING.sub("<p>", _DISPLAYED.sub("<p>", html)))
    for block in _BLOCK.split(rest):
        text = " ".join(_plain(block).split())
        lines += lines_of_text(text) + 0.3 * block.count("<mfrac")
    return lines


def _plain(html: str) -> str:
    return unescape(re.sub(r"<[^>]*>", "", html))


@lru_cache(maxsize=256)
def _lines_of_picture(data: bytes, is_type: bool) -> float:
    from PIL import Image

    try:
        with Image.open(io.BytesIO(data)) as picture:
            width, height = picture.size
    except (OSError, ValueError, Image.DecompressionBombError):
        return _TALLEST_FIGURE
    scale = min(_CROP_SCALE if is_type else 1, _PIXELS_ACROSS / width)
    lines = height * scale / _PIXELS_ON_A_LINE + 0.3
    return lines if is_type else min(lines, _TALLEST_FIGURE)
