"""Judge whether a link's excerpt is one that is known to teach its question."""

import re

from reread.content import Passage, Section
from reread.formats.lists.labels import Label
from reread.linking import Link

_COMPARED = 40  # letters and digits
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


def opening(text: str) -> str:
    """Return the first letters and digits of a paragraph, by which a label names it."""
    return _NOT_ALPHANUMERIC.sub("", text.casefold())[:_COMPARED]


def teaching(section: Section, label: Label) -> list[Passage]:
    """Return the passages of a section that a label names, by their start or their example."""
    if label.example:
        heading = re.compile(rf"\D*{re.escape(label.example)}(?![.\d]*\d)")
        return [p for p in section.passages if p.example and any(map(heading.match, p.headings))]
    starts = tuple(filter(None, map(opening, label.teaching_starts)))
    return [passage for passage in section.passages if opening(passage.text).startswith(starts)]


def teaches(link: Link, section: Section, label: Label) -> bool | None:
    """Tell whether a link shows what the label names, or return None if that is only a section.

    A paragraph must be in the link's excerpt, and a worked example must hold its passage.
    `section` is the label's.
    """
    if not label.example and not label.teaching_starts:
        return None
    shown = [link.passage_id] if label.example else link.excerpt_ids
    return link.section == section.id and any(p.id in shown for p in teaching(section, label))
