"""How often a linker finds the section where the authors put each question."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from reread import stats
from reread.content import Book, Exercise
from reread.errors import InputError
from reread.evaluation.excerpts import teaches
from reread.formats import read_book, read_questions
from reread.formats.io.ids import Ids
from reread.formats.lists.glossary import read_glossary
from reread.formats.lists.labels import Label, read_labels, with_passages
from reread.linking import Link, Linker
from reread.messages import Message


@dataclass(frozen=True)
class LabelledBook:
    """A book, and those of its questions whose section is known.

    The questions are linked as one file or, with `quiz_size`, in quizzes of one chapter each.
    """

    name: str
    book: Book
    exercises: tuple[Exercise, ...]
    labels: Mapping[str, Label]
    quiz_size: int | None = None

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
            problem = Message(
                "No question of {book} has a label. Give the questions a 'section' column.",
                book=name,
            )
            advice = "Or give --labels a table with the columns 'id' and 'section'."
            raise InputError(problem.with_hint(advice, "labels"))
        sections = {section.id for section in book.sections}
        for exercise in labelled:
            if (section := labels[exercise.id].section) not in sections:
                problem = Message(
                    "Question {question} is labelled with section {section!r}, which {book} "
                    "doesn't have.",
                    question=exercise.id,
                    section=section,
                    book=name,
                )
                raise InputError(problem.with_hint("`reread inspect` lists a book's sections."))
        return cls(name, book, labelled, labels)

    @classmethod
    def read(cls, folder: Path, level: int | None = None) -> Self:
        """Read a folder with files named book and questions, and perhaps answers and glossary."""
        book, questions, answers = (_named(folder, n) for n in ("book", "questions", "answers"))
        if not (book and questions):
            raise InputError(
                Message(
                    "{folder} needs two files, such as book.md and questions.csv.", folder=folder
                )
            )
        labels = read_labels(answers) if answers else None
        if labels and (passages := _named(folder, "passages")):
            labels = with_passages(labels, passages)
        read = read_book(book, level=level)
        if glossary := _named(folder, "glossary"):  # which only the glossary filter reads
            read = replace(read, glossary=read_glossary(glossary))
        return cls.of(folder.resolve().name, read, read_questions(questions), labels)


def read_labelled(
    paths: Sequence[Path],
    labels: Path | None = None,
    *,
    level: int | None = None,
    book: str | None = None,
) -> list[LabelledBook]:
    """Read folders as `LabelledBook.read` does, or one book, its questions and their labels."""
    if _named(paths[0], "book") and _named(paths[0], "questions") and not labels:
        books, names = [LabelledBook.read(folder, level) for folder in paths], Ids()
        return [replace(read, name=names.claim(read.name)) for read in books]
    path, *rest = [*paths, labels] if labels and len(paths) > 1 else paths
    if len(rest) > 2:
        raise InputError(
            Message("Give one book with its questions and labels, or a folder for each book.")
        )
    read = read_book(path, level=level, book=book)
    exercises = read_questions(rest[0]) if rest else read.exercises
    labels = rest[1] if rest[1:] else labels
    return [LabelledBook.of(read.title, read, exercises, read_labels(labels) if labels else None)]


def _named(folder: Path, name: str) -> Path | None:
    return min(folder.glob(f"{name}.*"), default=None)


@dataclass(frozen=True, slots=True)
class Outcome:
    """One question's result. `rank` is the right section's, or 0 if that has no text."""

    exercise: Exercise
    label: Label
    rank: int
    links: tuple[Link, ...]
    teaches: bool | None = None
    """Whether the first link shows the labelled paragraph or example, where there is one."""

    @property
    def kind(self) -> str:
        return self.label.kind or ("quiz" if self.exercise.choices else "study")

    def within(self, ranks: int) -> bool:
        return 0 < self.rank <= ranks


@dataclass(frozen=True, slots=True)
class Accuracy:
    """The figures for some questions.

    `linked` is the share with that status, and `linked_right` the share of those that are right.
    `paragraph` is the share whose first passage is the labelled one, where there are any.
    `excerpt` is the share that show a labelled paragraph or worked example, likewise.
    """

    questions: int
    recall_1: stats.Estimate
    recall_3: stats.Estimate
    mrr: stats.Estimate
    calibration_error: float
    not_in_book: float
    linked: float
    linked_right: float | None
    paragraph: float | None
    excerpt: float | None


def deal(labelled: LabelledBook, size: int, seed: int = 0) -> dict[str, str]:
    """Deal each chapter's questions at random into quizzes of about `size`, by question id."""
    chapters = {section.id: section.chapter or section.id for section in labelled.book.sections}
    by_chapter = defaultdict(list)
    for exercise in labelled.exercises:
        by_chapter[chapters[labelled.labels[exercise.id].section]].append(exercise.id)
    draw = np.random.default_rng(seed)
    hands = [
        hand
        for names in by_chapter.values()
        for hand in np.array_split(draw.permutation(names), max(1, round(len(names) / size)))
    ]
    return {str(name): str(number) for number, hand in enumerate(hands) for name in hand}


def judge(labelled: LabelledBook, linker: Linker) -> list[Outcome]:
    """Link the questions, with the sections, categories and titles that might tell hidden."""
    hidden = [replace(exercise, category="") for exercise in labelled.exercises]
    size = labelled.quiz_size
    quizzes = deal(labelled, size) if size else None
    ranked = linker.ranked(hidden, top=3, quizzes=quizzes, hints=False)
    rows = zip(labelled.exercises, right_sections(labelled, linker), ranked, strict=True)
    sections = {section.id: section for section in labelled.book.sections}
    outcomes = []
    for exercise, right, (links, order) in rows:
        label = labelled.labels[exercise.id]
        is_taught = teaches(links[0], sections[label.section], label)
        rank = int(rank_of(right, order))
        outcomes.append(Outcome(exercise, label, rank, tuple(links), is_taught))
    return outcomes


def right_sections(labelled: LabelledBook, linker: Linker) -> list[int]:
    """Return each label's position among the linker's sections, or -1 for one with no text."""
    index = {section.id: number for number, section in enumerate(linker.layout.sections)}
    return [index.get(labelled.labels[e.id].section, -1) for e in labelled.exercises]


def rank_of(right: ArrayLike, order: NDArray[np.int64]) -> NDArray[np.int64]:
    """Return where the right section stands in each order, from 1, or 0 if it is absent."""
    found = order == np.expand_dims(right, -1)
    ranks: NDArray[np.int64] = (found.argmax(axis=-1) + 1) * found.any(axis=-1)
    return ranks


def accuracy(outcomes: Sequence[Outcome]) -> Accuracy:
    first = [outcome.within(1) for outcome in outcomes]
    linked = [o.within(1) for o in outcomes if o.links[0].status == "linked"]
    paragraphs = [
        o.within(1) and o.links[0].passage.startswith(o.label.passage_start)
        for o in outcomes
        if o.label.passage_start
    ]
    excerpts = [outcome.teaches for outcome in outcomes if outcome.teaches is not None]
    return Accuracy(
        questions=len(outcomes),
        recall_1=stats.share(first),
        recall_3=stats.share([outcome.within(3) for outcome in outcomes]),
        mrr=stats.mean_of_unit([1 / o.rank if o.rank else 0 for o in outcomes]),
        calibration_error=stats.calibration_error([o.links[0].confidence for o in outcomes], first),
        not_in_book=float(np.mean([o.links[0].status == "not-in-book" for o in outcomes])),
        linked=len(linked) / len(outcomes),
        linked_right=float(np.mean(linked)) if linked else None,
        paragraph=float(np.mean(paragraphs)) if paragraphs else None,
        excerpt=float(np.mean(excerpts)) if excerpts else None,
    )


def accuracy_by_kind(outcomes: Sequence[Outcome]) -> dict[str, Accuracy]:
    """Return the accuracy for `all`, and for each kind of exercise if there are several."""
    kinds = sorted({outcome.kind for outcome in outcomes})
    groups = {kind: [o for o in outcomes if o.kind == kind] for kind in kinds if len(kinds) > 1}
    return {kind: accuracy(group) for kind, group in ({"all": outcomes} | groups).items()}
