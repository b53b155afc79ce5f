"""What a user can say about a results file that the file leaves open."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import get_args

from reread.content import Role
from reread.errors import InputError
from reread.formats.tables.columns import bare
from reread.formats.tables.dates import DateOrder
from reread.formats.tables.table import Row
from reread.formats.tables.values import number
from reread.messages import Message

ROLES: tuple[Role, ...] = get_args(Role)
NAMING_ROLES: tuple[Role, ...] = ("student", "name", "first-name", "last-name", "email", "login")
POSITION = re.compile(r"#([1-9]\d{0,5})")


@dataclass(frozen=True, slots=True)
class ResultOptions:
    """The first four are headers. `most_points` is for questions that state no maximum.

    `roles` overrules what a reader takes a column for. A column is named by its header, by its
    position as `#3`, or by a pattern such as `Q*`; `*` alone is every question's column. The
    role `mark/5` is a mark out of 5.
    """

    student: str = ""
    exercise: str = ""
    score: str = ""
    time: str = ""
    dates: DateOrder = ""
    most_points: float | None = None
    roles: Mapping[str, str] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        if self.dates not in ("", "dmy", "mdy"):
            problem = Message("The date order {order!r} is unknown.", order=self.dates)
            raise InputError(problem.with_hint("Give dmy or mdy.", "dates", choices=["dmy", "mdy"]))
        if self.most_points is not None and not 0 < self.most_points < math.inf:
            problem = Message(
                "The maximum of {most} points must be above 0.", most=self.most_points
            )
            raise InputError(problem.with_hint("", "max-points"))
        for role in self.roles.values():
            if split_role(role)[0] not in ROLES:
                problem = Message("{role!r} is no role that a column can have.", role=role)
                advice = f"Give one of {', '.join(ROLES)}, or mark/5 for a mark out of 5."
                raise InputError(problem.with_hint(advice, "column", choices=ROLES))

    @property
    def named(self) -> dict[str, str]:
        """Every role that the user gave, by the name of its column."""
        headers = (self.student, self.exercise, self.score, self.time)
        pairs = zip(headers, ("student", "question", "mark", "time"), strict=True)
        return {header: role for header, role in pairs if header} | dict(self.roles)

    def given(self, header: Row) -> dict[int, str]:
        """The roles of the columns that the user named one by one, by position."""
        if not (named := self.named):
            return {}
        found = positions_of(named, header)
        return {position: role for name, role in named.items() for position in found[name]}

    def matched(self, header: Row) -> dict[int, str]:
        """The roles that patterns other than `*` give, by position."""
        patterns = {name: role for name, role in self.roles.items() if is_pattern(name)}
        return {
            position: role
            for pattern, role in patterns.items()
            for position, text in enumerate(header.texts())
            if pattern != "*" and fnmatchcase(text.casefold(), _glob(pattern))
        }


DEFAULTS = ResultOptions()


def parse_roles(pairs: Iterable[str]) -> dict[str, str]:
    """Read roles as a command line gives them, each as HEADER=ROLE."""
    roles = {}
    for pair in pairs:
        name, _, role = pair.rpartition("=")
        if not name.strip():
            problem = Message("{text!r} doesn't name both a column and its role.", text=pair)
            advice = "Write it as --column 'HEADER=ROLE'."
            raise InputError(problem.with_hint(advice, "column", choices=ROLES))
        roles[name.strip()] = role.strip().lower()
    return roles


def split_role(role: str) -> tuple[str, float | None]:
    """Split "mark/5" into the role and the maximum. Any other role has none."""
    most = number(role[5:]) if role.startswith("mark/") else None
    return ("mark", most) if most and most > 0 else (role, None)


def is_pattern(name: str) -> bool:
    return name.startswith("*") or name.endswith("*")


def positions_of(names: Iterable[str], header: Row) -> dict[str, list[int]]:
    """Find the columns that each name means: by header, by position, or by a header like it."""
    exact: dict[str, list[int]] = {}
    loose: dict[str, list[int]] = {}
    for position, text in enumerate(header.texts()):
        exact.setdefault(text, []).append(position)
        loose.setdefault(bare(text), []).append(position)

    def positions(name: str) -> list[int]:
        if name in exact:
            return exact[name]
        if counted := POSITION.fullmatch(name):
            return [int(counted[1]) - 1] if int(counted[1]) <= len(header.cells) else []
        return loose.get(bare(name), []) if bare(name) and not is_pattern(name) else []

    return {name: positions(name) for name in names}


def _glob(pattern: str) -> str:
    """Only * is special, since headers hold brackets and question marks."""
    return re.sub(r"[\[?]", r"[\g<0>]", pattern.casefold())
