"""Questions and their banks."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from reread.content.places import Place, Skipped

ExerciseKind = Literal[
    "choice", "multiple", "truefalse", "short", "numeric", "matching", "cloze", "open"
]
Scoring = Literal[
    "parts",
    "all-or-nothing",
    "extra-ticks",
    "next-item",
    "next-item-and-last",
    "neighbours",
    "all-pairs",
    "longest-ordered",
    "longest-contiguous",
    "distance",
]
"""How a partly right answer is credited.

With `parts`, each tick, blank or row counts for itself. With `extra-ticks`, a wrong tick costs
only where there are more ticks than right choices. The rest are Moodle's ways to grade an order.
"""

ToleranceKind = Literal["relative", "nominal", "geometric"]

DRAFT_PREFIX = "draft-"
"""How the id of a drafted question starts, by which a file of them is known when it is read."""


class Key(NamedTuple):
    """The share of the marks, from -1 to 1, that a choice or a typed answer earns.

    A number may be off by `tolerance`. In a typed answer, `*` stands for any text and `\\*` for a
    star.
    """

    text: str
    credit: float = 1.0
    tolerance: float = 0.0


@dataclass(frozen=True, slots=True)
class Units:
    """The units that a numerical question accepts, each with how many of it make the key's unit.

    A missing or wrong unit costs the share `penalty` of the answer's credit, or of the question's.
    With `before`, the unit stands before the number, as in $5.
    """

    multipliers: tuple[tuple[str, float], ...]
    penalty: float = 0.0
    penalty_of_question: bool = False
    before: bool = False


@dataclass(frozen=True, slots=True)
class Variable:
    """What a calculated question puts in place of `{name}`.

    The values at one position of all the question's variables belong together. The rest says how
    new ones are drawn.
    """

    name: str
    values: tuple[str, ...] = ()
    low: float = 1.0
    high: float = 10.0
    decimals: int = 1
    logarithmic: bool = False


@dataclass(frozen=True, slots=True)
class Formula:
    """A calculated question's answer, or a choice whose text holds formulas such as `{={a}*2}`.

    Its value is shown with `digits` decimals or, with `significant`, significant figures.
    """

    text: str
    credit: float = 1.0
    tolerance: float = 0.0
    tolerance_kind: ToleranceKind = "relative"
    digits: int = 2
    significant: bool = False
    html: str = ""


@dataclass(frozen=True, slots=True)
class Calculation:
    """How a calculated question gets its numbers and its key, and the `kind` that it then has."""

    variables: tuple[Variable, ...]
    formulas: tuple[Formula, ...]
    kind: Literal["numeric", "choice", "multiple"] = "numeric"


@dataclass(frozen=True, slots=True)
class Exercise:
    """A question.

    `answers` holds the right choices' text, or the accepted answers where there are no choices.
    `section` is where the source places it. The linker takes it as a hint; evaluation hides it.

    `keys` is the source's marking scheme, where `answers` don't say it all. `parts` are the blanks
    of a cloze question, each shown as `____` in `text`, or the rows of a matching question; each
    is marked as a question of its own, and weighed by its `points`. `choices_html` is empty or
    has an item for each choice. `aliases` are other ids that an LMS knows the question by.

    `instruction` is what a book prints above the exercise's group; `text` starts with it.
    `solution` is the explanation for every student, and `feedback` what the bank says after
    particular answers, with the right answer's first.

    With `exact`, a typed answer is read as an LMS reads it, which forgives no full stop and works
    out no fraction.

    `passage` is the id of the passage that the question was written from, where that is known. A
    `drafted` question was written by Reread from the book, and is labelled so wherever it is shown.

    A question with a `calculation` is `open` and holds placeholders such as `{x}`, until
    `students.variants.variant` fills it in.
    """

    id: str
    text: str
    choices: tuple[str, ...] = ()
    answers: tuple[str, ...] = ()
    kind: ExerciseKind = "open"
    solution: str = ""
    category: str = ""
    section: str = ""
    html: str = ""
    place: Place = Place()
    title: str = ""
    aliases: tuple[str, ...] = ()
    choices_html: tuple[str, ...] = ()
    keys: tuple[Key, ...] = ()
    parts: tuple["Exercise", ...] = ()
    points: float = 1.0
    case_sensitive: bool = False
    instruction: str = ""
    feedback: tuple[str, ...] = ()
    exact: bool = False
    units: Units | None = None
    scoring: Scoring = "parts"
    passage: str = ""
    drafted: bool = False
    calculation: Calculation | None = None

    @property
    def is_ordering(self) -> bool:
        """Whether its rows are only the places 1, 2, 3, into which its choices must be put."""
        rows = [part.text for part in self.parts] if self.kind == "matching" else []
        return bool(rows) and rows == [f"{place}." for place in range(1, len(rows) + 1)]


@dataclass(frozen=True, slots=True)
class Bank:
    """The questions of one file. `images` holds the files that their `html` names."""

    name: str
    exercises: tuple[Exercise, ...]
    skipped: tuple[Skipped, ...] = ()
    images: Mapping[str, bytes] = field(default_factory=dict, repr=False, compare=False)

    def __iter__(self) -> Iterator[Exercise]:
        return iter(self.exercises)

    def __len__(self) -> int:
        return len(self.exercises)

    def __getitem__(self, index: int) -> Exercise:
        return self.exercises[index]
