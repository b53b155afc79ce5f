"""Tell learning objectives, summaries and lone formulas from the running text."""

import re
from dataclasses import replace

from reread.content import Passage
from reread.formats.books.labels import OBJECTIVES, OBJECTIVES_LEAD, SUMMARY
from reread.formats.books.stream import Node
from reread.formats.markup.tex import MATHS

_LONE_FORMULA = re.compile(rf"(?:{MATHS.pattern})[\s.,;]*", re.DOTALL)


def mark_roles(node: Node, in_summary: bool = False) -> None:
    """Set the role or kind of the passages under a heading, where the reader has not.

    Objectives are the list under their heading or lead-in. Prose that follows it is the section's
    own text, and so is prose under a heading such as "Objectives" that names a topic.
    """
    in_summary = in_summary or (bool(node.level) and _is_titled(SUMMARY, node.title))
    in_objectives = _is_titled(OBJECTIVES, node.title)
    for i, item in enumerate(node.content):
        if not isinstance(item, Passage):
            continue
        if item.kind == "text" and item.text[0] == "$" and _LONE_FORMULA.fullmatch(item.text):
            item = replace(item, kind="math")
        titles = (item.text, *item.headings[-1:])
        if OBJECTIVES_LEAD.match(item.text) or any(_is_titled(OBJECTIVES, t) for t in titles):
            in_objectives = True
        else:
            in_objectives &= item.kind == "list" or (item.text.endswith(":") and i == 0)
        if not item.role:
            if in_objectives:
                item = replace(item, role="objectives")
            elif in_summary or any(_is_titled(SUMMARY, title) for title in item.headings):
                item = replace(item, role="summary")
        node.content[i] = item
    for child in node.children:
        mark_roles(child, in_summary)


def _is_titled(label: re.Pattern[str], title: str) -> bool:
    return len(title) < 40 and bool(label.fullmatch(title.strip(" :.")))
