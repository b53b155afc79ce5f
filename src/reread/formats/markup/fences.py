"""Markdown's code in a text that has no markup, as a spreadsheet's questions are written."""

import re
from collections.abc import Callable
from html import escape

_FENCED = re.compile(
    r"^ {0,3}(?:```|~~~)[\w+#-]*[ \t]*\n(.*?)\n {0,3}(?:```|~~~)[ \t]*$", re.M | re.S
)
_INLINE = re.compile(r"(?<![\w`])`([^`\n]+)`(?![\w`])")
_INDENT = re.compile(r"(?<=<br>)[ \t]+")


def with_code(text: str, as_html: Callable[[str], str]) -> str:
    """Return paragraphs and listings as HTML. `as_html` renders the words outside the code.

    Other lines keep their indentation, on which a program's meaning may depend.
    """
    blocks = []
    for place, piece in enumerate(split_at_fences(text)):
        if place % 2:
            blocks.append(f"<pre>{escape(piece)}</pre>")
        elif piece.strip():
            blocks.append(f"<p>{with_inline_code(piece.strip(), as_html)}</p>")
    return "".join(blocks)


def with_inline_code(text: str, as_html: Callable[[str], str]) -> str:
    """Return the HTML of one paragraph's content, with what stands in backticks set as code."""
    pieces = _INLINE.split(text)
    pieces[::2] = [_INDENT.sub(_unbreakable, as_html(piece)) for piece in pieces[::2]]
    pieces[1::2] = [f"<code>{escape(piece)}</code>" for piece in pieces[1::2]]
    return "".join(pieces)


def split_at_fences(text: str) -> list[str]:
    """Split a text into prose and listings, which take turns, with prose first."""
    return _FENCED.split(text)


def has_listing(text: str) -> bool:
    return bool(_FENCED.search(text))


def without_marks(text: str) -> str:
    """Return the text as it reads once its code is set, with no fences or backticks."""
    return _INLINE.sub(r"\1", _FENCED.sub(r"\1", text))


def _unbreakable(indent: re.Match[str]) -> str:
    return "&nbsp;" * len(indent[0].expandtabs(4))
