"""Turn paragraphs that only look like headings into headings, from a page's styles."""

import re
from collections.abc import Iterable

from reread.formats.books.page import HEADINGS, MINOR_MARK
from reread.formats.books.stream import MINOR
from reread.formats.books.typeface import CONTENTS, Line, heading_levels
from reread.formats.io.xml import Element
from reread.formats.markup.html import BLOCKS

_POINTS = {"pt": 1.0, "px": 0.75, "em": 12.0, "rem": 12.0, "%": 0.12}
_NAMED_SIZES = {"large": 13.5, "x-large": 18.0, "xx-large": 24.0}
_OTHER_BLOCKS = ("ul", "ol", "table", "pre")
_NOT_RUNNING_TEXT = ("li", "table", "figure", "blockquote", "aside", "nav", "hgroup", "dl")


def promote_headings(roots: list[Element], css: Iterable[str] = ()) -> None:
    """Retag paragraphs that look like headings. Give all of a book's pages at once."""
    sheets = [*css, *(style.text or "" for root in roots for style in root.iter("style"))]
    rules = _class_rules(dict.fromkeys(sheets))
    elements = [
        element
        for root in roots
        for element in root.iter("p", "div", *_OTHER_BLOCKS, *HEADINGS)
        if (element.tag != "div" or next(element.iterdescendants(*BLOCKS), None) is None)
        and next(element.iterancestors(*_NOT_RUNNING_TEXT), None) is None
    ]
    lines = {element: _line(element, rules) for element in elements}
    lines = {element: line for element, line in lines.items() if line.text}
    for (element, line), level in zip(
        lines.items(), heading_levels([*lines.values()]), strict=True
    ):
        if level == CONTENTS:
            element.set("role", "doc-toc")
        elif level != line.level:
            element.tag = f"h{min(level, 6)}"
            if level == MINOR:
                element.set(MINOR_MARK, "yes")


def _class_rules(sheets: Iterable[str]) -> dict[str, str]:
    """The declarations of each class that a simple selector names."""
    rules: dict[str, str] = {}
    for rule in (rule for sheet in sheets for rule in sheet.split("}") if "font" in rule):
        selectors, _, declarations = rule.rpartition("{")
        for selector in selectors.rpartition("*/")[2].split(","):
            if match := re.fullmatch(r"\w*\.([\w-]+)", selector.strip()):
                rules[match[1]] = f"{declarations};{rules.get(match[1], '')}"[:1000]
    return rules


def _line(element: Element, rules: dict[str, str]) -> Line:
    if element.tag in _OTHER_BLOCKS:
        return Line("\n")
    text = " ".join("".join(element.itertext()).split())
    if element.tag in HEADINGS:
        return Line(text, level=int(str(element.tag)[1]))
    size, bold = 12.0, False
    inner: Element | None = element
    while inner is not None:  # inwards, for as long as one element holds most of the text
        style = ";".join([inner.get("style", ""), *(rules.get(c, "") for c in _classes(inner))])
        if found := re.search(
            r"font-size: *(?:(\d{1,3}(?:\.\d+)?)(pt|px|r?em|%)|([a-z-]+))", style
        ):
            size = (
                float(found[1]) * _POINTS[found[2]]
                if found[1]
                else _NAMED_SIZES.get(found[3], size)
            )
        elif inner.tag == "font" and inner.get("size", "") in ("4", "5", "6", "7", "+1", "+2"):
            size = 14 + 2 * int(inner.get("size", ""))
        if weight := re.search(r"font-weight: *(\w+)", style):
            bold = weight[1] in ("bold", "bolder", "600", "700", "800", "900")
        bold = bold or inner.tag in ("b", "strong")
        most = (c for c in inner if len("".join(c.itertext()).strip()) > 0.9 * len(text))
        inner = next(most, None)
    several = element.find(".//br") is not None and size <= 12
    return Line(text + "\n" * (several and bool(text)), size, bold)


def _classes(element: Element) -> list[str]:
    return element.get("class", "").split()[:20]
