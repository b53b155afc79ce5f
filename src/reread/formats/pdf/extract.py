"""Ask PDFium what is on a page: runs of text in one style, and the boxes of what is drawn.

PDFium answers for one character at a time. Only each word's ends are asked about, and the answers
go straight into arrays.
"""

import ctypes
import re
from functools import lru_cache
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray
from pypdfium2 import raw

from reread.arrays import Floats
from reread.formats.pdf.accents import with_accents
from reread.formats.pdf.direction import Letter, in_reading_order
from reread.formats.pdf.drawings import drawings_of
from reread.formats.pdf.engine import ask, unchecked, upright
from reread.formats.pdf.layout import BREAK, Font, PageLayout
from reread.formats.pdf.lines import GAP, Run, lines_of

_BOLD = re.compile(
    r"bold|black|heavy|demi|-medi(?!um)|[-,]bd|^(cm|sf|ec)(ss)?bx|^cmb\d|^lin.*[to]b$", re.I
)
_ITALIC = re.compile(r"ital|obli|slant|-(bold|semibold)?it$|^(cm|sf)(bx)?(ti|sl)", re.I)
_MONO = re.compile(
    r"mono(?!type)|courier|consol|menlo|code(?!c)|typewriter|^(cm|sf)(i|sl)?tt|monl", re.I
)
_MATHS = re.compile(
    r"math|^cm(mi|b?sy|ex)|^ms[ab]m|^eu[fsre]|^rsfs|^(r?[tp]x|mt2?|ntx)(mi|sy|ex)|"
    r"^(open|standard)?sym(bol|l)|^mt-?extra|^stix(size|int|var|non)|^euclid|^mjx",
    re.I,
)
_FORCE_BOLD, _ITALIC_FLAG = 1 << 18, 1 << 6

# A word is cut where this class changes, so that a note's number or a bracket has its own style.
_DIGIT = 2
_CLASSES = np.ones(0x10000, np.uint8)
_CLASSES[[0, 9, 10, 13, 32, 0xA0, *range(0x2000, 0x200C), 0x202F, 0x3000, 0xFEFF]] = 0
_CLASSES[ord("0") : ord("9") + 1] = _DIGIT
_CLASSES[[ord(sign) for sign in "([“‘„«"]] = 3
_CLASSES[ord("−")] = 4
_LONGEST_TERM = 8


def read_page(document: pdfium.PdfDocument, index: int) -> PageLayout:
    """Read one page's lines and drawings. The caller holds the engine's lock."""
    sheet = document[index]
    try:
        text = sheet.get_textpage()
        page = PageLayout(index, index, 0, 0, [], [])
        bounds = sheet.get_bbox()
        page.lines = lines_of(_runs(text.raw, page, bounds))
        page.width, page.height = bounds[2] - bounds[0], bounds[3] - bounds[1]
        if page.turns % 2:
            page.width, page.height = page.height, page.width
        page.drawings = drawings_of(sheet.raw, page, bounds)
        return page
    finally:
        sheet.close()


def _characters(text: Any) -> NDArray[np.uint32]:
    """A code for each of PDFium's character positions."""
    count = max(raw.FPDFText_CountChars(text), 0)
    units = (ctypes.c_ushort * (2 * count + 1))()
    if count and raw.FPDFText_GetText(text, 0, count, units) == count + 1:
        return np.frombuffer(memoryview(units), np.uint16)[:count].astype(np.uint32)
    # The quick way leaves control characters out, and the positions would slip.
    each = map(unchecked("FPDFText_GetUnicode", ctypes.c_uint), repeat(text), range(count))
    codes = np.fromiter(each, np.uint32, count)
    codes[codes == 2] = ord(BREAK)
    codes[codes > 0x10FFFF] = 0xFFFD
    return codes


def _in_order(
    text: Any, codes: NDArray[np.uint32], bounds: tuple[float, ...]
) -> tuple[NDArray[np.uint32], NDArray[np.intp]]:
    """The characters as they are read, and PDFium's position for each."""
    if 5 * np.count_nonzero((codes >= 0x590) & (codes < 0x700)) <= len(codes):
        return codes, np.arange(len(codes))
    drawn = [i for i in range(len(codes)) if not raw.FPDFText_IsGenerated(text, i)]
    where = [[text] * len(drawn), drawn]
    left, top, right, bottom = ask("FPDFText_GetLooseCharBox", where, "f4", 4, apart=False)
    origins = ask("FPDFText_GetCharOrigin", where, "f8", 2, apart=True)
    x, y = upright(origins[0], origins[1], 0, bounds)
    columns = (x, x + right - left, y, top - bottom)
    letters = map(Letter, map(chr, codes[drawn]), drawn, *(column.tolist() for column in columns))
    ordered = in_reading_order(list(letters))
    return (
        np.array([ord(letter.text) for letter in ordered], np.uint32),
        np.array([letter.position for letter in ordered], np.intp),
    )


def _word_spans(
    text: Any, codes: NDArray[np.uint32], classes: NDArray[Any], positions: NDArray[np.intp]
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Find where words start and end. In a maths font each symbol is one, as it may be a script."""
    edges = classes[1:] != classes[:-1]
    edges[1:] |= codes == ord(BREAK)  # PDFium puts no line break after a hyphen
    edges |= classes[1:] == _DIGIT  # or 10³ would pass for 103
    starts = np.flatnonzero(edges & (classes[1:] > 0))
    ends = np.flatnonzero(edges & (classes[:-1] > 0))
    short = np.flatnonzero((ends - starts > 1) & (ends - starts <= _LONGEST_TERM))
    if len(short):
        fonts, font = _fonts(text, positions[starts[short]].tolist())
        is_maths = np.array([each.maths for each in fonts])[font]
        for word in short[is_maths].tolist():
            edges[starts[word] : ends[word]] = True
        edges[:-1] &= (codes & 0xFC00) != 0xDC00  # but not inside a surrogate pair
    return np.flatnonzero(edges & (classes[1:] > 0)), np.flatnonzero(edges & (classes[:-1] > 0))


def _runs(text: Any, page: PageLayout, bounds: tuple[float, ...]) -> list[Run]:
    """Group a page's characters into runs of one style, and note which way its text is turned."""
    codes, positions = _in_order(text, _characters(text), bounds)
    codes, positions = with_accents(text, codes, positions, bounds)
    classes = np.concatenate([[0], _CLASSES[np.minimum(codes, 0xFFFF)], [0]])
    starts, ends = _word_spans(text, codes, classes, positions)
    if not len(starts):
        return []
    firsts, pages = positions[starts].tolist(), [text] * len(starts)
    a, b, c, d = ask("FPDFText_GetMatrix", [pages, firsts], "f4", 4, apart=False)
    angle = np.arctan2(b, a) / (np.pi / 2)
    turns = np.rint(angle).astype(int) % 4
    page.turns = int(np.bincount(turns, ends - starts).argmax())
    level = (turns == page.turns) & (np.abs(angle - np.rint(angle)) < 0.1)
    page.sideways = bool((ends - starts)[~level].sum() > 3)

    origin_x, origin_y = ask("FPDFText_GetCharOrigin", [pages, firsts], "f8", 2, apart=True)
    x, y = upright(origin_x, origin_y, page.turns, bounds)
    last = ask("FPDFText_GetCharBox", [pages, positions[ends - 1].tolist()], "f8", 4, apart=True)
    xs, ys = upright(last[:2], last[2:], page.turns, bounds)
    left, right = np.minimum(x, xs.min(0)), np.maximum(x, xs.max(0))
    fonts, font = _fonts(text, firsts)
    points = map(unchecked("FPDFText_GetFontSize", ctypes.c_double), pages, firsts)
    scale = np.abs(a * d - b * c) / np.maximum(np.hypot(a, b), 1e-9)
    size = np.nan_to_num(np.abs(np.fromiter(points, float) * scale))
    for bitmap in set(font[size < 2].tolist()):  # a Type 3 font may have any unit
        size[(font == bitmap) & (size < 2)] = np.rint(
            1.3 * np.ptp(ys, axis=0)[font == bitmap].max()
        )
    size = np.clip(np.round(size, 1), 1, 1000)

    # Some fonts have raised digits of their own, which stand on the baseline in full size.
    raised = (
        (classes[starts + 1] == _DIGIT) & (y - ys.max(0) > 0.25 * size) & (np.ptp(ys, axis=0) > 0)
    )
    y, size = np.where(raised, y - 0.35 * size, y), np.where(raised, 0.7 * size, size)

    shown = level & (origin_x > bounds[0] - 5) & (origin_x < bounds[2])
    shown &= (origin_y > bounds[1] - 5) & (origin_y < bounds[3] + 5)
    gap = np.maximum(left[1:] - right[:-1], left[:-1] - right[1:])
    same = (font[1:] == font[:-1]) & (size[1:] == size[:-1]) & (shown[1:] == shown[:-1])
    same &= (np.abs(np.diff(y)) < 0.1 * size[1:]) & (gap < GAP * size[1:])
    first = np.flatnonzero(np.concatenate([[True], ~same]))
    final = np.append(first[1:], len(starts)) - 1
    string = codes.astype("<u4").tobytes().decode("utf-32-le", "surrogatepass")
    texts = [string[i:j] for i, j in zip(starts[first].tolist(), ends[final].tolist(), strict=True)]
    for run in np.flatnonzero(
        (final - first > 3) & (ends[final] - starts[first] <= 2 * (final - first) + 4)
    ):
        texts[run] = _unspaced(texts[run], gap[first[run] : final[run]] / size[first[run]])
    columns = (
        *(np.arange(len(first)), codes[starts[first] - 1] == ord(" ")),
        *(np.minimum.reduceat(left, first), np.maximum.reduceat(right, first)),
        *(np.minimum.reduceat(ys.min(0), first), np.maximum.reduceat(ys.max(0), first)),
        *(y[first], size[first], font[first]),
    )
    return [
        (texts[run], spaced, x0, x1, y0, y1, base, em, fonts[f])
        for run, spaced, x0, x1, y0, y1, base, em, f in zip(
            *(column[shown[first]].tolist() for column in columns), strict=True
        )
    ]


def _unspaced(text: str, gaps: Floats) -> str:
    """Close up a heading with its letters set wide, which PDFium reads as "C E L L S"."""
    letters = text.split()
    if len(letters) != len(gaps) + 1 or sum(map(str.isalpha, letters)) < 0.7 * len(letters):
        return text
    spaces = [" " * wide for wide in (gaps > np.median(gaps) + 0.17).tolist()]
    return "".join(letter + space for letter, space in zip(letters, [*spaces, ""], strict=True))


def _fonts(text: Any, positions: list[int]) -> tuple[list[Font], NDArray[np.intp]]:
    """The page's fonts, and which of them is used at each position."""
    pieces = list(
        map(unchecked("FPDFText_GetTextObject", ctypes.c_size_t), repeat(text), positions)
    )
    font_of = unchecked("FPDFTextObj_GetFont", ctypes.c_size_t)
    handles = {piece: font_of(ctypes.c_void_p(piece)) for piece in set(pieces)}
    order = {handle: i for i, handle in enumerate(set(handles.values()))}
    fonts = []
    for handle in map(ctypes.c_void_p, order):
        name = ctypes.create_string_buffer(128)
        unchecked("FPDFFont_GetBaseFontName")(handle, name, ctypes.c_size_t(len(name)))
        flags = max(unchecked("FPDFFont_GetFlags")(handle), 0)
        fonts.append(_font(name.value, flags, unchecked("FPDFFont_GetWeight")(handle)))
    return fonts, np.array([order[handles[piece]] for piece in pieces])


@lru_cache(maxsize=1024)
def _font(base_name: bytes, flags: int, weight: int) -> Font:
    name = base_name.decode("latin-1").rpartition("+")[2]
    nameless = bool(re.fullmatch(r"(F|T|TT|Font)?[\d_]*", name))  # weights are a last resort
    return Font(
        name,
        bool(_BOLD.search(name) or flags & _FORCE_BOLD or (nameless and weight >= 600)),
        bool(_ITALIC.search(name) or flags & _ITALIC_FLAG),
        bool(_MONO.search(name)),
        bool(_MATHS.search(name)),
    )
