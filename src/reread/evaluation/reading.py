"""Outside reading against titles that are known to be right for each section."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from reread.errors import InputError
from reread.evaluation.concepts import labelled_rows
from reread.messages import translator
from reread.recommend import MOST, Occasion
from reread.recommend.outside.offering import OutsideRecommender

_COLUMNS: dict[str, tuple[str, ...]] = {name: (name,) for name in ("section", "title", "kind")}


class Right(NamedTuple):
    """Articles `named` after a section's key term or heading, and those `related` to these."""

    named: set[str]
    related: set[str]


class Judged(NamedTuple):
    """If each section's top five hold a named article, and if each filled place is right."""

    named: list[bool]
    relevant: list[bool]


def read_labels(path: Path) -> dict[str, Right]:
    found: dict[str, Right] = defaultdict(lambda: Right(set(), set()))
    for place, (section, title, kind) in labelled_rows(path, _COLUMNS):
        if kind.lower() not in Right._fields:
            raise InputError(f"{place}: the kind {kind!r} must be named or related.")
        getattr(found[section], kind.lower()).add(title)
    if not found:
        raise InputError(f"{path} has a header but no labels. Add a row for each.")
    return dict(found)


def judge(lists: Mapping[str, Sequence[str]], labels: Mapping[str, Right]) -> Judged:
    """Judge the places that are filled. Relevance is judged where five are `related`."""
    top = {section: set(lists.get(section, ())[:MOST]) for section in labels}
    return Judged(
        [bool(top[section] & right.named) for section, right in labels.items() if right.named],
        [
            title in right.named | right.related
            for section, right in labels.items()
            if len(right.related) >= MOST
            for title in sorted(top[section])
        ],
    )


def judge_method(
    recommender: OutsideRecommender, labels: Mapping[str, Right], method: str
) -> Judged:
    """The lists that a teacher sees, with no student named."""
    if unknown := sorted(labels.keys() - recommender.material.sections.keys()):
        raise InputError(
            f"The labels name the section {unknown[0]!r}, which the course lacks. "
            "`reread export COURSE sections` lists its own."
        )

    recommender = replace(recommender, method=method)

    def titles(section: str) -> list[str]:
        occasion, translate = Occasion("section", section), translator("en")
        items = recommender.suggest(None, occasion, translate, teacher=True)
        return [item.title for item in items]

    return judge({section: titles(section) for section in labels}, labels)
