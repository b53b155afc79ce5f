"""The rows that commands, pages and CSV files share, so that their numbers agree."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from reread.content import Answer
from reread.recommend import Suggestion
from reread.students.gaps import Status

GAP_COLUMNS = ("student", "topic", "title", "mastery", "low", "high", "answers", "status")
_ADVICE_COLUMNS = ("student", "rank", "source", "section", "title", "minutes", "reasons")
_OUTSIDE_COLUMNS = {
    "item": "id",
    "summary": "summary",
    "relevance": "relevance",
    "concepts": "concepts",
    "part": "part",
    "from": "source",
    "licence": "licence",
    "hard": "hard",
    "approval": "status",
}


@dataclass(frozen=True, slots=True)
class GapRow:
    """One student on one topic, with figures rounded as they are shown everywhere.

    `name` and `label` are the student and the topic as people know them. `terms` add up to the
    log-odds of `mastery`, where a model gave it from `evidence`, the answers that count.
    """

    student: str
    topic: str
    title: str
    mastery: float
    low: float
    high: float
    answers: int
    status: Status
    name: str = field(repr=False)
    label: str = field(repr=False)
    parent: str = field(repr=False)
    evidence: Sequence[Answer] = field(repr=False)
    terms: Mapping[str, float] = field(repr=False)


@dataclass(frozen=True, slots=True)
class StudentRows:
    """All that a report says about one student. Their sheet is made from this alone."""

    id: str
    name: str
    gaps: Sequence[GapRow]
    advice: Sequence[Suggestion]
    blind: bool = False
    """In a trial: their sheet mustn't show their gaps."""


def advice_columns(items: Sequence[Suggestion]) -> list[str]:
    optional = [name for name in ("page", "url") if any(getattr(item, name) for item in items)]
    outside = _OUTSIDE_COLUMNS if any(item.outside for item in items) else {}
    return [*_ADVICE_COLUMNS, *optional, *outside]


def advice_row(item: Suggestion) -> dict[str, object]:
    """Turn a suggestion into a row with every column that `advice_columns` can name."""
    own = {name: getattr(item, name) for name in (*_ADVICE_COLUMNS, "page", "url")}
    return own | {name: getattr(item.outside, of, None) for name, of in _OUTSIDE_COLUMNS.items()}
