"""Render the code in a question that has no markup, as a spreadsheet's questions are written."""

import re
from html import escape

from reread.content import Exercise, Passage
from reread.formats.markup.tex import html_of

_FENCED = re.compile(
    r"^ {0,3}(?:```|~~~)[\w+#-]*[ \t]*\n(.*?)\n {0,3}(?:```|~~~)[ \t]*$", re.M | re.S
)
_INLINE = re.compile(r"(?<![\w`])`([^`\n]+)`(?![\w`])")
_INDENT = re.compile(r"(?<=<br>)[ \t]+")


def html_with_code(item: Passage | Exercise) -> str:
    """Return an item's safe HTML, with Markdown's fenced and inline code set as code.

    Other lines keep their indentation, on which a program's meaning may depend.
    """
    if item.html or isinstance(item, Passage):
        return html_of(item)
    blocks = []
    for place, piece in enumerate(_FENCED.split(item.text)):
        if place % 2:
            blocks.append(f"<pre>{escape(piece)}</pre>")
        elif piece.strip():
            blocks.append(f"<p>{_prose(piece.strip())}</p>")
    return "".join(blocks)


def _prose(text: str) -> str:
    pieces = _INLINE.split(text)
    pieces[::2] = [_with_maths(piece) for piece in pieces[::2]]
    pieces[1::2] = [f"<code>{escape(piece)}</code>" for piece in pieces[1::2]]
    return "".join(pieces)


def _with_maths(text: str) -> str:
    html = html_of(Exercise("", text)).removeprefix("<p>").removesuffix("</p>")
    return _INDENT.sub(lambda found: "&nbsp;" * len(found[0].expandtabs(4)), html)
