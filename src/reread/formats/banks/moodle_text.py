"""What Moodle's formats share: text formats, category paths and embedded answers (cloze)."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from html import unescape
from typing import TYPE_CHECKING

from reread.content import Exercise, Key
from reread.formats.banks import kinds
from reread.formats.banks.copies import path_of_originals
from reread.formats.banks.rich import Finder, Pictures, Rich, nowhere, plain

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

EMBEDDED = re.compile(
    r"\{(\d{0,4}):(NUMERICAL|NM|SHORTANSWER\w*|SAC?|MWC?|MULTICHOICE\w*|MC[VH]?S?"
    r"|MULTIRESPONSE\w*|MRH?S?|REGEXP\w*|RXC?):((?:\\.|(?!\{\d*:[A-Z])[^\\}])*+)\}",
    re.DOTALL,
)
_WEIGHT = re.compile(r"\s*(?:(=)\s*)?(?:%(-?\d+(?:[.,]\d*)?)%)?")
_TEX = re.compile(r"\\\(.{1,2000}?\\\)|\\\[.{1,2000}?\\\]|\$\$.{1,2000}?\$\$", re.DOTALL)


def formatted(text: str, form: str, pictures: Pictures, find: Finder = nowhere) -> Rich:
    """Text in one of Moodle's formats. Its default is HTML in which a line end is a break."""
    if form.startswith("plain"):
        return plain(text)
    if form == "markdown":
        text = _markdown().render(_TEX.sub(lambda m: re.sub(r"[\\*_]", r"\\\g<0>", m[0]), text))
    return pictures.html(text, find) if form in ("html", "markdown") else pictures.typed(text, find)


def category_of(path: str) -> str:
    """Turn a category path into "A / B", without Moodle's context or the copies' category.

    `//` is a slash in a name.
    """
    path = path_of_originals(path.strip())
    names = re.split(r"(?<!/)/(?!/)", re.sub(r"^(\$\w+\$/?)?(top(/|$))?", "", path))
    return " / ".join(name.replace("//", "/").strip() for name in names if name.strip())


def name_of(title: str, exercise: Exercise) -> str:
    """Return the title if it can serve as an id, and "" if it only repeats the question's start."""
    return "" if title.count(" ") > 3 and exercise.text.startswith(title[:20]) else title


def weighed(answer: str, default: float = 0.0) -> tuple[str, float]:
    """An answer without its `=` or `%50%`, and the credit that this gave it."""
    found = _WEIGHT.match(answer)
    assert found
    credit = kinds.number(found[2]) / 100 if found[2] else 1.0 if found[1] else default
    return answer[found.end() :].strip(), credit


def number_key(answer: str, credit: float) -> Key:
    """Read a numeric key, written as `3.14:0.01` or `1..5`."""
    low, is_range, high = answer.partition("..")
    if is_range:
        return kinds.between(kinds.number(low), kinds.number(high), credit)
    value, _, tolerance = answer.partition(":")
    return Key(value.strip(), credit, abs(kinds.number(tolerance)))


def embedded(text: str, rich: Callable[[str], Rich]) -> Exercise:
    """A question whose answers stand in its text, as in `{1:SHORTANSWER:=water}`."""
    blanks = [_blank(*found.groups(), rich=rich) for found in EMBEDDED.finditer(text)]
    return kinds.cloze(rich(EMBEDDED.sub(kinds.BLANK, text)), blanks)


def _blank(points: str, form: str, body: str, *, rich: Callable[[str], Rich]) -> Exercise:
    answers = [
        (re.sub(r"\\([}#~/\"\\])", r"\1", text), credit)
        for part in re.split(r"(?<!\\)~", body)
        for text, credit in [weighed(re.split(r"(?<!\\)#", part)[0])]
    ]
    stem = Rich("")
    if form.startswith(("MULTI", "MC", "MR")):
        several = form.startswith(("MULTIR", "MR"))
        total = 1.0
        if several and any(credit not in (0, 1) for _, credit in answers):
            total = sum(max(credit, 0) for _, credit in answers) or 1.0
        blank = kinds.chosen(stem, [(rich(t), c / total) for t, c in answers], several=several)
    elif form.startswith("N"):
        blank = kinds.typed(stem, [number_key(*answer) for answer in answers], numeric=True)
    elif form.startswith("R"):
        blank = kinds.unmarked(stem, [unescape(answers[0][0])])
    else:
        blank = kinds.typed(stem, [Key(unescape(text), credit) for text, credit in answers])
    exact = form in ("SHORTANSWER_C", "SAC", "MWC")
    return replace(blank, points=kinds.number(points, 1), case_sensitive=exact)


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt().enable("table")
