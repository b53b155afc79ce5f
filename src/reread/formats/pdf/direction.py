"""Put Arabic and Hebrew in reading order by where the letters stand.

PDFium's own order for them depends on how the file was made, and is often backwards.
"""

import re
import unicodedata
from typing import NamedTuple

RIGHT_TO_LEFT = re.compile("[\u0590-\u06ff\ufb1d-\ufdff\ufe70-\ufefc]")
_LEFT_TO_RIGHT = re.compile(r"[A-Za-zÀ-ɏ](?:[ .,:/@-]{,3}[A-Za-zÀ-ɏ\d])*|\d+(?:[.,:]\d+)*")
_MIRRORED = dict(zip("()[]«»", ")(][»«", strict=True))
_LAM = "ل"


class Letter(NamedTuple):
    """One character and its place. `position` is its index in PDFium's text."""

    text: str
    position: int
    left: float
    right: float
    y: float
    height: float


def in_reading_order(letters: list[Letter]) -> list[Letter]:
    """Order letters as they are read, adding spaces and dropping vowel marks."""
    rows: list[list[Letter]] = []
    for letter in sorted(letters, key=lambda letter: letter.y):
        if unicodedata.combining(letter.text):
            continue
        if rows and letter.y - rows[-1][0].y < 0.55 * letter.height:
            rows[-1].append(letter)
        else:
            rows.append([letter])
    spaced = 20 * sum(letter.text == " " for letter in letters) > len(letters)
    gap = 0.8 if spaced else 0.15  # TeX draws no spaces, and leaves only gaps
    return [letter for row in rows for letter in (*_row(row, gap), row[0]._replace(text="\n"))]


def _row(letters: list[Letter], space: float) -> list[Letter]:
    leftwards = any(RIGHT_TO_LEFT.match(letter.text) for letter in letters)
    # The letters of a ligature share a place, and the common ones begin with lam.
    letters.sort(key=lambda x: (round(-x.left if leftwards else x.left, 1), x.text != _LAM))
    row: list[Letter] = []
    for letter in letters:
        gap = max(row[-1].left - letter.right, letter.left - row[-1].right) if row else 0
        if gap > space * letter.height:
            row.append(letter._replace(text=" "))
        text = _MIRRORED.get(letter.text, letter.text) if leftwards else letter.text
        row += [letter._replace(text=part) for part in unicodedata.normalize("NFKC", text)]
    if leftwards:
        row.reverse()
        for match in _LEFT_TO_RIGHT.finditer("".join(letter.text for letter in row)):
            row[match.start() : match.end()] = row[match.start() : match.end()][::-1]
        row.reverse()
    return row
