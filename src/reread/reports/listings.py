"""Render the code in a question that has no markup, as a spreadsheet's questions are written."""

import re
from html import unescape

from reread.content import Exercise, Passage
from reread.formats.markup.fences import split_at_fences, with_code
from reread.formats.markup.tex import html_of

_LISTING = re.compile(r"<pre\b[^<>]*>(.*?)</pre>", re.S)


def html_with_code(item: Passage | Exercise) -> str:
    """Return an item's safe HTML, with Markdown's fenced and inline code set as code."""
    if item.html or isinstance(item, Passage):
        return html_of(item)
    return with_code(item.text, _with_maths)


def split_at_listings(exercise: Exercise) -> list[str]:
    """Split a question's text into prose and listings, which take turns, with prose first."""
    if not exercise.html:
        return split_at_fences(exercise.text)
    pieces, rest = [], exercise.text
    for html in _LISTING.findall(exercise.html):
        code = unescape(re.sub("<[^<>]*>", "", html.replace("<br>", "\n"))).strip("\n")
        words = r"\s+".join(map(re.escape, code.split()))
        if words and (found := re.search(words, rest)):
            pieces += [rest[: found.start()], code]
            rest = rest[found.end() :]
    return [*pieces, rest]


def _with_maths(text: str) -> str:
    return html_of(Exercise("", text)).removeprefix("<p>").removesuffix("</p>")
