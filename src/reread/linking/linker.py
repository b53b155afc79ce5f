"""Rank a book's sections for each question."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from reread.content import Book, Exercise, Passage
from reread.errors import InputError
from reread.linking.evidence import Evidence, Layout, Query
from reread.linking.links import Link, Status
from reread.linking.methods import Models, Setting, find_method
from reread.linking.postings import Ints
from reread.linking.weights import Weights, ranking
from reread.progress import Progress, silent
from reread.text.language import detect_language, language_code
from reread.text.words import Analyser

SURE = 0.6
"""The confidence from which a first link is `linked`."""

_CELLS_IN_A_BATCH = 100_000  # questions times passages: small enough to stay in the CPU's cache
_THREADS, _BATCHES_AHEAD = 2, 8
_WORTH_READING = 80  # characters; shorter passages are mostly labels and stray lines


class Linker:
    """A book made ready for linking. Keep one for many calls: building it is the slow part.

    `model` is a hub name, a folder or an `Encoder`; without it the language chooses one.
    `language` overrules detection.
    """

    def __init__(
        self,
        book: Book,
        *,
        method: str = "default",
        model: Models = None,
        language: str | None = None,
        progress: Progress = silent,
        weights: Weights | None = None,
    ) -> None:
        if not isinstance(book, Book):
            raise InputError("A book must come from read_book(path) or book_from_records(records).")
        self.book = book
        self.layout = layout = Layout.of(book.sections)
        if not layout.passages:
            raise InputError(f"The book {book.title!r} has no text to link questions to.")
        texts = [passage.text for passage in layout.passages]
        self.language = language_code(language) if language else detect_language(texts)
        chosen, value = find_method(method)
        analyser = Analyser(self.language)
        self._scorer = chosen.build(Setting(book, layout, analyser, model, value, progress))
        self._weights = weights or Weights.of(chosen.weights)
        self._progress = progress
        self._appeal = np.array([_appeal(passage) for passage in layout.passages], np.float32)

    def link(self, questions: Iterable[Exercise] | None = None, *, top: int = 3) -> list[Link]:
        """The `top` sections for each question, in the questions' order and then by rank.

        Without questions, this links the book's own exercises.
        """
        return [link for links, _ in self.ranked(questions, top) for link in links]

    def ranked(
        self, questions: Iterable[Exercise] | None, top: int
    ) -> Iterator[tuple[list[Link], Ints]]:
        """For each question, its links and all of `layout.sections` by position, best first."""
        exercises = self._checked(questions)
        if top < 1:
            raise InputError(f"top must be at least 1, not {top}.")
        done = 0
        for batch, evidence in self.evidence(exercises):
            yield from self._links(batch, evidence, top)
            done += len(batch)
            self._progress("Linking", done, len(exercises))

    def evidence(
        self, exercises: Sequence[Exercise]
    ) -> Iterator[tuple[Sequence[Exercise], Evidence]]:
        """The method's signals before they are weighed, a batch of questions at a time."""
        queries = [Query.of(exercise) for exercise in exercises]
        prepared = self._scorer.prepare(queries, self._progress)
        size = min(max(_CELLS_IN_A_BATCH // len(self.layout.passages), 16), 256)
        batches = [slice(start, start + size) for start in range(0, len(queries), size)]

        def gather(rows: slice) -> tuple[Sequence[Exercise], Evidence]:
            return exercises[rows], self._scorer.evidence(queries[rows], prepared[rows])

        with ThreadPoolExecutor(_THREADS) as pool:
            for first in range(0, len(batches), _BATCHES_AHEAD):
                yield from pool.map(gather, batches[first : first + _BATCHES_AHEAD])

    def _checked(self, questions: Iterable[Exercise] | None) -> list[Exercise]:
        if questions is None and not self.book.exercises:
            raise InputError(
                f"The book {self.book.title!r} has no exercises of its own. Give questions too."
            )
        exercises = list(self.book.exercises if questions is None else questions)
        if not all(isinstance(exercise, Exercise) for exercise in exercises):
            raise InputError(
                "Questions must come from read_questions(path) or questions_from_records(records)."
            )
        for name, count in Counter(exercise.id for exercise in exercises).most_common(1):
            if count > 1:
                raise InputError(f"{count} questions have the id {name!r}. Give each its own.")
        return exercises

    def _links(
        self, exercises: Sequence[Exercise], evidence: Evidence, top: int
    ) -> Iterator[tuple[list[Link], Ints]]:
        layout = self.layout
        order, scores = ranking(self._weights.scores(evidence))
        taught = self._weights.taught(evidence)
        confidences = self._weights.confidence(evidence, scores)[:, :top] * taught[:, None]
        passages = (evidence.passages + self._appeal).round(4)
        starts = layout.starts.tolist()
        for row, exercise in enumerate(exercises):
            has_words = any(map(str.isalpha, Query.of(exercise).text))
            confidence = (confidences[row] * has_words).tolist()
            status = _status(round(confidence[0], 3), taught[row]) if has_words else "unsure"
            links = []
            for rank, index in enumerate(order[row, :top].tolist()):
                section = layout.sections[index]
                passage = section.passages[
                    passages[row, starts[index] : starts[index + 1]].argmax()
                ]
                links.append(Link(
                    exercise.id, rank + 1, self.book.title, section.id, section.title,
                    round(confidence[rank], 3), status,
                    passage.id, passage.text, passage.place.page,
                ))  # fmt: skip
            yield links, order[row]


def link(
    book: Book,
    questions: Iterable[Exercise] | None = None,
    *,
    top: int = 3,
    method: str = "default",
    model: Models = None,
    language: str | None = None,
) -> list[Link]:
    """Link questions to a book in one call. See `Linker` for the options."""
    return Linker(book, method=method, model=model, language=language).link(questions, top=top)


def _status(confidence: float, taught: float) -> Status:
    if taught < 0.5:
        return "not-in-book"
    return "linked" if confidence >= SURE else "unsure"


def _appeal(passage: Passage) -> float:
    """Of passages that match about as well, a student is better served by a whole paragraph."""
    shortness = max(0.0, 1 - len(passage.text) / _WORTH_READING)
    return -4 * shortness - (passage.kind in ("figure", "math", "table"))
