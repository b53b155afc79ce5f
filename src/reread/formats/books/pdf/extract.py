"""Ask PDFium what is on a page: runs of text in one style, and the boxes of what is drawn.

PDFium answers for one character at a time. Only each word's ends are asked about, and the answers
go straight into arrays.
"""

import ctypes
import re
from collections import deque
from functools import lru_cache
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray
from pypdfium2 import raw

from reread.formats.books.pdf.engine import unchecked
from reread.formats.books.pdf.layout import BREAK, Box, Drawing, Font, Page
from reread.formats.books.pdf.lines import GAP, Run, lines_of

Floats = NDArray[np.float64]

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

_BATCH = 2048
_ANSWERS = ctypes.create_string_buffer(32 * _BATCH)


def read_page(document: pdfium.PdfDocument, index: int) -> Page:
    """The caller holds the engine's lock."""
    sheet = document[index]
    try:
        text = sheet.get_textpage()
        page = Page(index, 0, 0, [], [])
        bounds = sheet.get_bbox()
        page.lines = lines_of(_runs(text.raw, page, bounds))
        page.width, page.height = bounds[2] - bounds[0], bounds[3] - bounds[1]
        if page.turns % 2:
            page.width, page.height = page.height, page.width
        page.drawings = _drawings(sheet.raw, page, bounds)
        return page
    finally:
        sheet.close()


def upright(x: Any, y: Any, turns: int, bounds: tuple[float, ...]) -> tuple[Any, Any]:
    """From the PDF's coordinates to ours, for numbers or arrays."""
    left, bottom, right, top = bounds
    if turns % 2:
        return (y - bottom, x - left) if turns == 1 else (top - y, right - x)
    return (right - x, y - bottom) if turns else (x - left, top - y)


@lru_cache
def _slots(offset: int) -> list[ctypes.c_void_p]:
    start = ctypes.addressof(_ANSWERS) + offset
    return [ctypes.c_void_p(start + 32 * row) for row in range(_BATCH)]


def _ask(name: str, arguments: list[list[Any]], kind: str, count: int, apart: bool) -> Floats:
    """Call a function for each row of arguments. It writes `count` numbers of type `kind`.

    It takes a pointer for each if they are `apart`, else one pointer for all.
    """
    size = np.dtype(kind).itemsize
    pointers = [_slots(size * i) for i in range(count if apart else 1)]
    answers = np.frombuffer(memoryview(_ANSWERS), kind).reshape(_BATCH, -1)
    parts = []
    for start in range(0, len(arguments[0]), _BATCH):
        batch = [column[start : start + _BATCH] for column in arguments]
        deque(map(unchecked(name), *batch, *pointers), 0)
        parts.append(answers[: len(batch[0]), :count].astype(np.float64))
    columns: Floats = np.concatenate(parts).T
    columns[~np.isfinite(columns)] = 0
    return columns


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


def _runs(text: Any, page: Page, bounds: tuple[float, ...]) -> list[Run]:
    """Also notes on the page which way its text runs."""
    codes = _characters(text)
    classes = np.concatenate([[0], _CLASSES[np.minimum(codes, 0xFFFF)], [0]])
    edges = classes[1:] != classes[:-1]
    edges[1:] |= codes == ord(BREAK)  # PDFium puts no line break after a hyphen
    edges |= classes[1:] == _DIGIT  # or 10³ would pass for 103
    starts = np.flatnonzero(edges & (classes[1:] > 0))
    ends = np.flatnonzero(edges & (classes[:-1] > 0))
    if not len(starts):
        return []
    firsts, pages = starts.tolist(), [text] * len(starts)
    a, b, c, d = _ask("FPDFText_GetMatrix", [pages, firsts], "f4", 4, apart=False)
    angle = np.arctan2(b, a) / (np.pi / 2)
    turns = np.rint(angle).astype(int) % 4
    page.turns = int(np.bincount(turns, ends - starts).argmax())
    level = (turns == page.turns) & (np.abs(angle - np.rint(angle)) < 0.1)
    page.sideways = bool((ends - starts)[~level].sum() > 3)

    origin_x, origin_y = _ask("FPDFText_GetCharOrigin", [pages, firsts], "f8", 2, apart=True)
    x, y = upright(origin_x, origin_y, page.turns, bounds)
    last = _ask("FPDFText_GetCharBox", [pages, (ends - 1).tolist()], "f8", 4, apart=True)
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
    """PDFium reads a heading with its letters set wide as "C E L L S"."""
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


def _drawings(
    holder: Any, page: Page, bounds: tuple[float, ...], matrix: raw.FS_MATRIX | None = None
) -> list[Drawing]:
    """What a page draws, or with a `matrix`, what a form does that wraps a whole page."""
    prefix = "FPDFFormObj" if matrix else "FPDFPage"
    count = unchecked(f"{prefix}_CountObjects")(holder)
    places = map(ctypes.c_ulong, range(count)) if matrix else range(count)
    found = map(unchecked(f"{prefix}_GetObject", ctypes.c_size_t), repeat(holder), places)
    handles = list(map(ctypes.c_void_p, found))
    kinds = list(map(unchecked("FPDFPageObj_GetType"), handles))
    drawn = [i for i, kind in enumerate(kinds) if kind != raw.FPDF_PAGEOBJ_TEXT]
    if not drawn:
        return []
    edges = _ask("FPDFPageObj_GetBounds", [[handles[i] for i in drawn]], "f4", 4, apart=True)
    xs, ys = edges[::2], edges[1::2]
    if m := matrix:
        xs, ys = m.a * xs + m.c * ys + m.e, m.b * xs + m.d * ys + m.f
    xs, ys = upright(xs, ys, page.turns, bounds)
    xs, ys = np.sort(xs.clip(0, page.width), axis=0), np.sort(ys.clip(0, page.height), axis=0)
    boxes = map(Box, xs[0].tolist(), ys[0].tolist(), xs[1].tolist(), ys[1].tolist())
    drawings = []
    for i, box in zip(drawn, boxes, strict=True):
        wraps = kinds[i] == raw.FPDF_PAGEOBJ_FORM and len(handles) < 5 and not matrix
        if wraps and box.width * box.height > 0.4 * page.width * page.height:
            inner = raw.FS_MATRIX()
            unchecked("FPDFPageObj_GetMatrix")(handles[i], ctypes.byref(inner))
            drawings += _drawings(handles[i], page, bounds, inner)
        else:
            photo = kinds[i] == raw.FPDF_PAGEOBJ_IMAGE
            drawings.append(Drawing(box, photo, _parts(handles[i], kinds[i])))
    return drawings


def _parts(handle: ctypes.c_void_p, kind: int) -> int:
    """How intricate a drawing is. A rule or a rectangle counts as one part."""
    if kind == raw.FPDF_PAGEOBJ_FORM:
        return max(int(unchecked("FPDFFormObj_CountObjects")(handle)), 4)
    if kind == raw.FPDF_PAGEOBJ_PATH:
        return 1 + max(int(unchecked("FPDFPath_CountSegments")(handle)), 0) // 20
    return 1
