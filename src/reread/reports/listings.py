"""Render the code in a question that has no markup, as a spreadsheet's questions are written."""

from reread.content import Exercise, Passage
from reread.formats.markup.fences import with_code
from reread.formats.markup.tex import html_of


def html_with_code(item: Passage | Exercise) -> str:
    """Return an item's safe HTML, with Markdown's fenced and inline code set as code."""
    if item.html or isinstance(item, Passage):
        return html_of(item)
    return with_code(item.text, _with_maths)


def _with_maths(text: str) -> str:
    return html_of(Exercise("", text)).removeprefix("<p>").removesuffix("</p>")
