"""Questions and their banks."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from reread.content.places import Place, Skipped

ExerciseKind = Literal[
    "choice", "multiple", "truefalse", "short", "numeric", "matching", "cloze", "open"
]


class Key(NamedTuple):
    """The share of the marks, from -1 to 1, that a choice or a typed answer earns.

    A number may be off by `tolerance`. In a typed answer, `*` stands for any text and `\\*` for a
    star.
    """

    text: str
    credit: float = 1.0
    tolerance: float = 0.0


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
