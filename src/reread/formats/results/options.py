"""What a user can say about a results file that the file leaves open."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from reread.errors import InputError
from reread.formats.tables.columns import Columns, bare
from reread.formats.tables.dates import DateOrder


@dataclass(frozen=True, slots=True)
class ResultOptions:
    """The first four are headers. `most_points` is for questions that state no maximum."""

    student: str = ""
    exercise: str = ""
    score: str = ""
    time: str = ""
    dates: DateOrder = ""
    most_points: float | None = None
    roles: Mapping[str, str] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        if self.dates not in ("", "dmy", "mdy"):
            raise InputError(f"The date order {self.dates!r} is unknown. Give dmy or mdy.")
        if self.most_points is not None and not 0 < self.most_points < math.inf:
            raise InputError(f"The maximum of {self.most_points} points must be above 0.")

    @property
    def named(self) -> dict[str, str]:
        """Headers by the column that they stand for."""
        headers = (self.student, self.exercise, self.score, self.time)
        pairs = zip(("id", "exercise", "score", "time"), headers, strict=True)
        return {column: header for column, header in pairs if header}

    def places(self, columns: Columns, headers: list[str]) -> dict[str, int]:
        """Where each column is, by the header that the user named or else by its usual names."""
        plain = [bare(header) for header in headers] if self.named else []
        named = {c: plain.index(bare(h)) for c, h in self.named.items() if bare(h) in plain}
        usual = columns.places(["" if i in named.values() else h for i, h in enumerate(headers)])
        return {column: i for column, i in usual.items() if column not in self.named} | named


DEFAULTS = ResultOptions()
