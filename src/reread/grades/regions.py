"""How each country numbers its school years. An age is the usual one in that year."""

import math
import re
from dataclasses import dataclass, replace

from reread.errors import InputError
from reread.messages import Message

STAGES = ("primary", "lower secondary", "upper secondary", "university")
UNIVERSITY_AGE = 19
"""The age from which a text is past the school of every region. Some schools end a year before."""


@dataclass(frozen=True, slots=True)
class Region:
    """`start` is the age in grade 0. `secondary` and `upper` are the grades that begin a stage."""

    code: str
    start: int
    secondary: int
    upper: int
    last: int

    def age(self, grade: int) -> int:
        return grade + self.start

    def grade(self, age: float) -> int:
        """The nearest grade that the region's schools have, or the next number for university."""
        nearest = math.floor(age - self.start + 0.5)
        highest = self.last + 1 if age >= UNIVERSITY_AGE - 0.5 else self.last
        return min(max(nearest, 0), highest)

    def stage(self, grade: int) -> str:
        past_school = grade > own_region(self.code).last  # a user's lessons may raise `last`
        return STAGES[(grade >= self.secondary) + (grade >= self.upper) + past_school]


DEFAULT = Region("US", 5, 6, 9, 12)

_REGIONS = {
    DEFAULT: ("usa", "united states"),
    Region("GB-ENG", 4, 7, 10, 13): ("england",),
    Region("GB-WLS", 4, 7, 10, 13): ("wales",),
    Region("AU", 5, 7, 11, 12): ("australia",),
    Region("CA", 5, 7, 10, 12): ("canada",),
    Region("DE", 5, 5, 11, 13): ("germany", "deutschland"),
    Region("FI", 6, 7, 10, 12): ("finland", "suomi"),
    Region("NO", 5, 8, 11, 13): ("norway", "norge"),
    Region("PL", 6, 5, 9, 12): ("poland", "polska"),
    Region("SE", 6, 7, 10, 12): ("sweden", "sverige"),
    Region("ZA", 6, 8, 10, 12): ("south africa",),
}
_BY_NAME = {name: r for r, names in _REGIONS.items() for name in (r.code.lower(), *names)}


def known_region(name: str) -> Region | None:
    """By ISO 3166 code or name. A state, such as DE-HE, numbers grades as its country does."""
    written = " ".join(name.lower().replace("_", "-").split())
    state = re.fullmatch(r"([a-z]{2})-[a-z0-9]{1,3}", written)
    if written not in _BY_NAME and state and state[1] in _BY_NAME:
        return replace(_BY_NAME[state[1]], code=written.upper())
    return _BY_NAME.get(written)


def find_region(name: str | None) -> Region:
    region = known_region(name) if name else DEFAULT
    if region is None:
        raise InputError(
            Message(
                "Reread doesn't know how {region!r} numbers its grades. Give one of "
                "{known}, or a state such as DE-HE.",
                region=name,
                known=", ".join(sorted(known.code for known in _REGIONS)),
            )
        )
    return region


def own_region(name: str) -> Region:
    """A region that a user's lessons name. An unknown one starts grade 1 at six, as most do."""
    return known_region(name) or replace(DEFAULT, code=name.strip())
