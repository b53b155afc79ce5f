"""How often a linker finds the section where the authors put each question."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from reread import stats
from reread.content import Book, Exercise
from reread.errors import InputError
from reread.formats import read_book, read_questions
from reread.formats.labels import Label, read_labels
from reread.linking import Link, Linker

_DEEPEST_RANK = 100  # a right section below this adds under .01 to its reciprocal rank


@dataclass(frozen=True)
class LabelledBook:
    """A book, and those of its questions whose section is known."""

    name: str
    book: Book
    exercises: tuple[Exercise, ...]
    labels: Mapping[str, Label]

    @classmethod
    def of(
        cls,
        name: str,
        book: Book,
        exercises: Iterable[Exercise],
        labels: Mapping[str, Label] | None = None,
    ) -> Self:
        """Without `labels`, a question's own `section` is its label."""
        exercises = tuple(exercises)
        if labels is None:
            labels = {e.id: Label(e.section) for e in exercises if e.section}
        labelled = tuple(exercise for exercise in exercises if exercise.id in labels)
        if not labelled:
            raise InputError(
                f"No question of {name} has a label. Give the questions a 'section' column, or "
                "give --labels a table with the columns 'id' and 'section'."
            )
        sections = {section.id for section in book.sections}
        for exercise in labelled:
            if (section := labels[exercise.id].section) not in sections:
                raise InputError(
                    f"Question {exercise.id} is labelled with section {section!r}, which {name} "
                    "doesn't have. `reread inspect` lists a book's sections."
                )
        return cls(name, book, labelled, labels)

    @classmethod
    def read(cls, folder: Path, level: int | None = None) -> Self:
        """From a folder with files named book, questions and (for the labels) answers."""
        book, questions, answers = (_named(folder, n) for n in ("book", "questions", "answers"))
        if not (book and questions):
            raise InputError(f"{folder} needs two files, such as book.md and questions.csv.")
        labels = read_labels(answers) if answers else None
        return cls.of(
            folder.resolve().name, read_book(book, level=level), read_questions(questions), labels
        )


def read_labelled(
    paths: Sequence[Path],
    labels: Path | None = None,
    *,
    level: int | None = None,
    book: str | None = None,
) -> list[LabelledBook]:
    """From folders for `LabelledBook.read`, or from one book, its questions and their labels."""
    if _named(paths[0], "book") and _named(paths[0], "questions") and not labels:
        return [LabelledBook.read(folder, level) for folder in paths]
    path, *rest = [*paths, labels] if labels and len(paths) > 1 else paths
    if len(rest) > 2:
        raise InputError("Give one book with its questions and labels, or a folder for each book.")
    read = read_book(path, level=level, book=book)
    exercises = read_questions(rest[0]) if rest else read.exercises
    labels = rest[1] if rest[1:] else labels
    return [LabelledBook.of(read.title, read, exercises, read_labels(labels) if labels else None)]


def _named(folder: Path, name: str) -> Path | None:
    return min(folder.glob(f"{name}.*"), default=None)


@dataclass(frozen=True, slots=True)
class Outcome:
    """One question's result. `rank` is the right section's, and 0 if it is far down."""

    exercise: Exercise
    label: Label
    rank: int
    links: tuple[Link, ...]

    @property
    def kind(self) -> str:
        return self.label.kind or ("quiz" if self.exercise.choices else "study")

    def within(self, ranks: int) -> bool:
        return 0 < self.rank <= ranks


@dataclass(frozen=True, slots=True)
class Accuracy:
    """`paragraph` is the share whose first passage is the labelled one, where there are any."""

    questions: int
    recall_1: stats.Estimate
    recall_3: stats.Estimate
    mrr: stats.Estimate
    calibration_error: float
    not_in_book: float
    paragraph: float | None


def judge(labelled: LabelledBook, linker: Linker) -> list[Outcome]:
    """Link the questions, which a linker does without reading their sections."""
    links = linker.link(labelled.exercises, top=_DEEPEST_RANK)
    each = len(links) // len(labelled.exercises)
    outcomes = []
    for number, exercise in enumerate(labelled.exercises):
        label, own = labelled.labels[exercise.id], links[number * each : (number + 1) * each]
        rank = next((link.rank for link in own if link.section == label.section), 0)
        outcomes.append(Outcome(exercise, label, rank, tuple(own[:3])))
    return outcomes


def accuracy(outcomes: Sequence[Outcome]) -> Accuracy:
    first = [outcome.within(1) for outcome in outcomes]
    paragraphs = [
        o.within(1) and o.links[0].passage.startswith(o.label.passage_start)
        for o in outcomes
        if o.label.passage_start
    ]
    return Accuracy(
        questions=len(outcomes),
        recall_1=stats.share(first),
        recall_3=stats.share([outcome.within(3) for outcome in outcomes]),
        mrr=stats.mean_of_unit([1 / o.rank if o.rank else 0 for o in outcomes]),
        calibration_error=stats.calibration_error([o.links[0].confidence for o in outcomes], first),
        not_in_book=float(np.mean([o.links[0].status == "not-in-book" for o in outcomes])),
        paragraph=float(np.mean(paragraphs)) if paragraphs else None,
    )


def accuracy_by_kind(outcomes: Sequence[Outcome]) -> dict[str, Accuracy]:
    """For `all`, and for each kind of exercise if there are several."""
    kinds = sorted({outcome.kind for outcome in outcomes})
    groups = {kind: [o for o in outcomes if o.kind == kind] for kind in kinds if len(kinds) > 1}
    return {kind: accuracy(group) for kind, group in ({"all": outcomes} | groups).items()}
