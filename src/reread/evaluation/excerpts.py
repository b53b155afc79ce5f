"""How often the excerpt of a question's first link is one that is known to teach it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from reread import stats
from reread.content import Passage, Section
from reread.formats.lists.labels import Label
from reread.linking import Link

_COMPARED = 40  # letters and digits
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


@dataclass(frozen=True, slots=True)
class ExcerptAccuracy:
    """Shares of the questions that have such a label, or None where none has.

    `excerpt` is the share whose excerpt holds a labelled paragraph, and `example` the share whose
    passage is part of the labelled worked example.
    """

    excerpt: float | None
    example: float | None
    calibration_error: float | None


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


def teaches(link: Link, section: Section, label: Label) -> bool:
    """Tell whether a link shows what the label names. `section` is the label's."""
    shown = [link.passage_id] if label.example else link.excerpt_ids
    return link.section == section.id and any(p.id in shown for p in teaching(section, label))


def excerpt_accuracy(
    sections: Iterable[Section], firsts: Sequence[tuple[Link, Label]]
) -> ExcerptAccuracy:
    """Measure each question's first link against its label."""
    by_id = {section.id: section for section in sections}
    judged = [
        (link, label, teaches(link, by_id[label.section], label))
        for link, label in firsts
        if label.example or label.teaching_starts
    ]
    excerpts = [is_right for _, label, is_right in judged if not label.example]
    examples = [is_right for _, label, is_right in judged if label.example]
    confidences = [link.excerpt_confidence or 0 for link, _, _ in judged]
    rights = [is_right for _, _, is_right in judged]
    return ExcerptAccuracy(
        excerpt=float(np.mean(excerpts)) if excerpts else None,
        example=float(np.mean(examples)) if examples else None,
        calibration_error=stats.calibration_error(confidences, rights) if judged else None,
    )
