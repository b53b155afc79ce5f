"""What a change did, or in a preview would do."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from reread.content import Skipped


@dataclass
class Outcome:
    """`number` is the import's, for `undo`. It is None in a preview, and if nothing was new."""

    name: str
    counts: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)
    """The ids in a results file that name no question of the course."""
    changes: bool = False
    number: int | None = None

    @property
    def summary(self) -> str:
        return summary(self.counts)


def summary(counts: Mapping[str, int]) -> str:
    """Such as "1 new question, 25 known students"."""
    one = {what: re.sub(r"s\b", "", what, count=1) for what in counts}
    return ", ".join(f"{n:,} {one[what] if n == 1 else what}" for what, n in counts.items() if n)


def some(names: Sequence[object], most: int = 8) -> str:
    """The first few of a list, for a message."""
    shown = ", ".join(repr(str(name)[:70]) for name in names[:most])
    return shown + (f" and {len(names) - most:,} more" if len(names) > most else "")
