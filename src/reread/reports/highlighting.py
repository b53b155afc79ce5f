"""Mark one sentence in a passage's HTML."""

import re
from functools import lru_cache
from html import unescape
from itertools import groupby

from reread.formats.markup.tex import MATHS

# This only ever meets the sanitiser's output. A piece is a formula, a tag or one character.
_PIECE = re.compile(r'<math\b.*?</math>|<(?:[^<>"]|"[^"]*")*>|&#?\w+;|.', re.DOTALL)
_BLOCK = re.compile(r"</?(?:p|div|li|tr|br|pre|figcaption|caption|ul|ol|table|figure|img)\b")
_ENDS_A_SENTENCE = re.compile(r"""[.?!][”’"»)]*\s$""")


@lru_cache(maxsize=1024)
def highlighted(html: str, sentence: str) -> str | None:
    """Put `<mark>` around a sentence, or return None if the HTML doesn't spell it out.

    The sentence is plain text with TeX. It is found by its letters outside formulas, since
    digits, signs and spaces differ between the two.
    """
    pieces = _PIECE.findall(html)
    texts = ["" if _is_tag(piece) else unescape(piece)[:1] for piece in pieces]
    letters = [n for n, text in enumerate(texts) if text.isalpha()]
    spelled = "".join(texts[n] for n in letters)
    for spelling in (MATHS.sub("", sentence), sentence):  # in code, a dollar is a dollar
        wanted = "".join(filter(str.isalpha, spelling))
        if wanted and (found := spelled.find(wanted)) >= 0:
            break
    else:
        return None

    def belongs(piece: int, boundary: int) -> bool:
        if not 0 <= piece < len(pieces) or texts[piece].isalpha() or _BLOCK.match(pieces[piece]):
            return False
        return not _ENDS_A_SENTENCE.search("".join(texts[max(boundary - 4, 0) : boundary]))

    start, end = letters[found], letters[found + len(wanted) - 1] + 1
    while belongs(start - 1, start):
        start -= 1
    while belongs(end, end + 1):
        end += 1
    marked = []
    for is_tag, run in groupby(pieces[start:end], _is_tag):
        text = "".join(run)
        is_between_blocks = text.isspace() and "\n" in text
        marked.append(text if is_tag or is_between_blocks else f"<mark>{text}</mark>")
    return "".join([*pieces[:start], *marked, *pieces[end:]])


def _is_tag(piece: str) -> bool:
    return piece.startswith("<") and not piece.startswith("<math")
