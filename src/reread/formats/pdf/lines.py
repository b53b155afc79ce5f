"""Put runs of text together into lines, with their raised and lowered parts."""

import re
import unicodedata

from reread.formats.pdf.layout import BREAK, Font, Line

Run = tuple[str, bool, float, float, float, float, float, float, Font]
"""Text, whether a space precedes it, left, right, top, bottom, baseline, size and font."""

GAP = 0.95
"""A gap of this many sizes may be the space between columns, so it ends a line for now."""

_ODD = re.compile(
    "[\0-\x1f\x7f-\xa0\xad\u0338\u2000-\u2011\ud800-\uf8ff\ufb00-\ufb06\ufffd\uffff"
    "\U0001d400-\U0001d7ff]"
)
_TEX_LIGATURES = {"\x0b": "ff", "\x0c": "fi", "\x0e": "ffi", "\x0f": "ffl"} | dict(
    zip("\x1b\x1c\x1d\x1e\x1f", ("ff", "fi", "fl", "ffi", "ffl"), strict=True)
)
_STYLED = (*range(0xFB00, 0xFB07), *range(0x1D400, 0x1D800))  # ligatures, and letters for maths
_PLAIN = {code: unicodedata.normalize("NFKC", chr(code)) for code in _STYLED} | {
    **dict.fromkeys([0xAD, *range(0x200B, 0x2010)], ""),
    **dict.fromkeys([0x2010, 0x2011], "-"),
    # Adobe's private codes for old-style digits and small capitals
    **{code: chr(code - 0xF700) for code in (*range(0xF730, 0xF73A), *range(0xF761, 0xF77B))},
}
_UNREADABLE = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd\uffff]")
_BEFORE_NOTE = re.compile(r"(?:[^\W\d]{4}[.,;:!?)”’\"]*|\w\w[)”’\"]?[.,;!?][”’\"]?)$")
_NOTE_MARK = re.compile(r"\d{1,3}(?:[,–-] ?\d{1,3})*|[*†‡]")


def lines_of(runs: list[Run]) -> list[Line]:
    """Join runs into lines, in the order in which the page draws them."""
    groups: list[list[Run]] = []
    left = right = y = size = 0.0
    for run in runs:
        _, _, x0, x1, _, _, base, em, font = run
        most = em if em > size else size
        shift = abs(base - y) / most
        # Scripts and fractions may step back a little. A new line steps back all the way.
        if groups and (
            (shift < 0.3 and x0 - right < GAP * most and left - x1 < GAP * most)
            or (shift < 0.8 and -4 * most < x0 - right < GAP * most and x0 >= left - 1)
            or (shift < 1.6 and font.maths and -0.5 * most < x0 - right < GAP * most)
        ):
            groups[-1].append(run)
            left, right = min(left, x0), max(right, x1)
            if em > size or (em == size and not font.maths and len(run[0]) > 3):
                y, size = base, em
        else:
            groups.append([run])
            left, right, y, size = x0, x1, base, em
    return [line for line in map(_line, groups) if line.text]


def _line(runs: list[Run]) -> Line:
    text, _, left, right, top, bottom, y, size, font = runs[0]
    if len(runs) == 1:
        bold = [text] if font.bold else []
        symbols, lost = len(text) * font.maths, False
    else:
        _, _, lefts, rights, tops, bottoms, _, sizes, _ = zip(*runs, strict=True)
        left, right, top, bottom = min(lefts), max(rights), min(tops), max(bottoms)
        usual = max(sizes) * 0.85 if len(max([run[0] for run in runs], key=len)) < 12 else 0
        y, size, font = max(runs, key=lambda run: _weight(run, usual))[6:]
        text, bold, symbols, lost = _joined(runs, y, size)
    if _ODD.search(text):
        text, unreadable = _clean(text)
        bold, lost = [_clean(phrase)[0] for phrase in bold], lost or unreadable
    if text.endswith(("-", "‐")) and text[-2:-1].isalpha():
        text = text[:-1] + BREAK
    top, bottom = min(top, y - 0.8 * size), max(bottom, y + 0.25 * size)
    return Line(text, left, right, y, top, bottom, size, font, tuple(bold), symbols, lost)


def _weight(run: Run, usual: float) -> tuple[bool, bool, int]:
    """How well a run stands for its line: words do so better than scripts, maths or code."""
    text, font = run[0], run[8]
    is_prose = not (font.maths or font.mono) and len(text) > 2
    return run[7] >= usual or (is_prose and " " in text), is_prose, len(text)


def _joined(runs: list[Run], y: float, size: float) -> tuple[str, list[str], int, bool]:
    """A line's text and bold phrases, how much of it is maths, and whether it has lost its form."""
    text, symbols, shifted = "", 0, 0
    bold: list[str] = []
    right, was_bold, was_raised = runs[0][2], False, False
    symbol_base: float | None = None  # of the last run, if it may take a subscript
    for part, spaced, x0, x1, _, _, base, em, font in runs:
        prime = part[0] == "′"
        raised = y - base > 0.2 * size and em < 0.9 * size and not prime
        space = " " if text and (spaced or x0 - right > 0.22 * size) else ""
        right = max(right, x1)
        if raised and _NOTE_MARK.fullmatch(part) and _BEFORE_NOTE.search(text[-10:]):
            continue
        if raised and text and not was_raised and not part.isalpha():
            space = "^"
        elif was_raised and len(text) < 4 and text.isdigit():  # a footnote's own number
            space = " "
        elif base - y > 0.1 * size and em < 0.9 * size:
            space = "_" if symbol_base is not None and base > symbol_base else ""
        elif raised and not was_raised and text and font.maths:
            space = "^"
        text += space + part
        if font.bold and was_bold:
            bold[-1] += space + part
        elif font.bold:
            bold.append(part)
        symbols += len(part) * font.maths
        shifted += abs(base - y) > 0.1 * size and not prime
        was_bold, was_raised = font.bold, raised
        symbol_base = base if font.maths and em >= 0.9 * size and part[-1].isalpha() else None
    return (
        text.replace("∈/", "∉").replace("/∈", "∉"),
        bold,
        symbols,
        shifted > (0 if symbols > (text[:1] == "•") else 2),
    )


def _clean(text: str) -> tuple[str, bool]:
    """Plain characters, and whether some had no meaning outside their font."""
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = re.sub("\xad$", BREAK, text).translate(_PLAIN)
    text = re.sub("^[\ue000-\uf0ff\x7f](?= |$)", "•", text)  # Word's bullets are in symbol fonts
    text = re.sub("[\x0b\x0c\x0e\x0f\x1b-\x1f](?=[a-z])", lambda m: _TEX_LIGATURES[m[0]], text)
    text = re.sub("\u0338 ?([=∈≡⊂⊆|])", "\\1\u0338", text)  # TeX strikes through what follows
    text, unreadable = _UNREADABLE.subn("", text)
    return " ".join(text.split()), bool(unreadable)
