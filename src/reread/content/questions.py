"""Questions and their banks."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

from reread.content.places import Place, Skipped

ExerciseKind = Literal[
    "choice", "multiple", "truefalse", "short", "numeric", "matching", "cloze", "open"
]


@dataclass(frozen=True, slots=True)
class Exercise:
    """A question.

    `answers` holds the right choices' text, or the accepted answers where there are no choices.
    `section` is where the source places it: a label to evaluate against, which no linker reads.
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
