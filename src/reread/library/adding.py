"""Add sources to a library."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any

from reread.content import Resource, Skipped
from reread.formats.resources.articles import summary_of, why_no_reading
from reread.library.feeds import Feed
from reread.library.writing import Writer, changing, digest

Batch = list[tuple[bytes, Any]]

_IN_A_BATCH = 500


@dataclass(slots=True)
class Added:
    """What became of one source. `left_out` counts pages that are no readings, by the reason."""

    source: str
    items: int = 0
    known: int = 0
    copies: int = 0
    removed: int = 0
    left_out: Counter[str] = field(default_factory=Counter)
    faults: list[Skipped] = field(default_factory=list)
    error: str = ""


def add(
    folder: str | PathLike[str], *sources: str | PathLike[str] | Iterable[Resource]
) -> list[Added]:
    """Add files, or resources that are at hand, making the library if need be."""
    from reread.formats.resources.lines import read_lines

    feeds = [
        Feed(Path(s).name.split(".")[0], str(Path(s).resolve()), "JSON Lines", read_lines(s))
        if isinstance(s, str | PathLike)
        else Feed("own", "own", "resources", s)
        for s in sources
    ]
    with changing(Path(folder), create=True) as writer:
        return [_add(writer, feed) for feed in feeds]


def _add(writer: Writer, feed: Feed) -> Added:
    name, licence = writer.begin(feed.name, feed.origin, feed.kind, feed.licence)
    added = Added(name)
    records = list(feed.records)
    for i in range(0, len(records), 500):
        entries = [r for r in records[i : i + 500] if isinstance(r, Resource)]
        entries = [
            replace(r, id=f"{name}/{r.id}", source=name, summary=r.summary or summary_of(r.text))
            for r in entries
            if not why_no_reading(r.title, r.text)
        ]
        added.items += writer.store(name, [(digest(r.id), r) for r in entries])
    writer.end(name, [])
    return added
