"""Match questions and readings to a teacher's own topics.

A topic is a line or two, not a section, so a linker's ranking is one vote among a few.
benchmarks/fit_topics.py fits how much each counts.
"""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from reread.arrays import Flags, Floats
from reread.concepts.mlp import FOLDER, Columns
from reread.concepts.normalisation import without_asides
from reread.concepts.topics import checked_topics
from reread.content import Exercise, Topic
from reread.errors import InputError
from reread.formats import book_from_records
from reread.linking import Link, Linker, Status
from reread.linking.linker import SURE
from reread.progress import Progress, silent
from reread.stats import softmax
from reread.text.encoders import Encoder
from reread.text.words import Analyser

WEIGHTS_FILE = FOLDER / "topics.json"

_DEPTH = 20  # ranks that vote
_BATCH = 2_000
_SHARED = 0.25  # sharing sections this much overrules a linker that finds no topic
_STRAY = 0.3  # what is left of a match that seems to be about something else
# A topic names in words what a question may only write as a sign. Linkers drop signs.
_SIGNS = {
    "union": r"∪|\\(big)?cup\b", "intersection": r"∩|\\(big)?cap\b", "join": r"⋈|\\bowtie\b",
    "subset": r"[⊂⊆]|\\subset(eq)?\b", "integral": r"∫|\\int(?![a-z])",
    "square root": r"√|\\sqrt\b",
}  # fmt: skip


class TopicMatcher:
    """A tree of topics made ready for matching. The options are those of `Linker`."""

    def __init__(
        self,
        topics: Iterable[Topic],
        *,
        method: str = "default",
        model: str | Path | Encoder | None = None,
        language: str | None = None,
        progress: Progress = silent,
    ) -> None:
        self.topics = checked_topics(topics)
        self._columns = {topic.id: column for column, topic in enumerate(self.topics)}
        records = [{"id": t.id, "title": t.title, "passages": [_text(t)]} for t in self.topics]
        self._book = book_from_records(records, title="Topics")
        methods = {"ranked": method} | ({"meaning": "published"} if method == "default" else {})
        self._linkers = {
            vote: Linker(self._book, method=name, model=model, language=language, progress=progress)
            for vote, name in methods.items()
        }
        self._analyser = Analyser(self._linkers["ranked"].language)
        self._titles = [self._stems(without_asides(topic.title)) for topic in self.topics]

    def questions(
        self, exercises: Iterable[Exercise], *, top: int = 3, through: Linker | None = None
    ) -> list[Link]:
        """Each question's topics, as links whose `section` is a topic's id.

        With `through`, a book's linker, a question and a topic also match by sharing sections.
        """
        if top < 1:
            raise InputError(f"top must be at least 1, not {top}.")
        asked, links = list(exercises), []
        for start in range(0, len(asked), _BATCH):
            batch = asked[start : start + _BATCH]
            votes, outside = self.votes(batch, through)
            chances = weigh(votes, json.loads(WEIGHTS_FILE.read_bytes())[" ".join(votes)])
            for exercise, row, is_outside in zip(batch, chances, outside, strict=True):
                links += self._links(exercise, row, is_outside, top)
        return links

    def readings(self, linker: Linker, *, top: int = 3) -> list[Link]:
        """Each topic's sections in the linker's book, as links whose `exercise` is its id."""
        asked = [Exercise(topic.id, _text(topic)) for topic in self.topics]
        return linker.link(asked, top=top, alone=True)

    def votes(self, exercises: Sequence[Exercise], through: Linker | None) -> tuple[Columns, Flags]:
        """Signals with a row for each question, and which questions seem to have no topic."""
        spoken = [self._spoken(exercise) for exercise in exercises]
        rows = {exercise.id: row for row, exercise in enumerate(exercises)}
        votes: Columns = {}
        outside = np.zeros(len(exercises), bool)
        for name, linker in self._linkers.items():
            shape = (len(exercises), len(self.topics))
            ranks, confidences = np.full(shape, 2.0 * _DEPTH), np.zeros(shape)
            for link in linker.link(spoken, top=_DEPTH, alone=True, hints=False, excerpts=False):
                cell = rows[link.exercise], self._columns[link.section]
                ranks[cell], confidences[cell] = link.rank, link.confidence
                outside[cell[0]] |= name == "ranked" and link.status == "not-in-book"
            votes |= {name: -np.log(ranks), f"{name}_confidence": np.log(confidences + 0.003)}
        said = [self._stems(" ".join([exercise.text, *exercise.answers])) for exercise in spoken]
        named = np.array([[bool(t) and t <= words for t in self._titles] for words in said])
        votes["named"] = named * 1.0
        outside &= ~named.any(axis=1)
        if through:
            shared = self._shared_sections(exercises, rows, through)
            votes["book"] = np.log(shared + 0.01)
            outside &= shared.max(axis=1) < _SHARED
        return votes, outside

    def _shared_sections(
        self, exercises: Sequence[Exercise], rows: dict[str, int], linker: Linker
    ) -> Floats:
        """The chance that a question's section is one of a topic's, counting lower ones less."""
        readings: dict[str, Floats] = {}
        for link in self.readings(linker, top=_DEPTH // 2):
            column = readings.setdefault(link.section, np.zeros(len(self.topics)))
            column[self._columns[link.exercise]] = (
                _STRAY if link.status == "not-in-book" else 1
            ) / link.rank
        shared = np.zeros((len(exercises), len(self.topics)))
        for link in linker.link(
            exercises, top=_DEPTH // 4, alone=True, hints=False, excerpts=False
        ):
            shared[rows[link.exercise]] += link.confidence * readings.get(link.section, 0)
        return shared

    def _links(self, exercise: Exercise, chances: Floats, outside: bool, top: int) -> list[Link]:
        confidences = (chances * (_STRAY if outside else 1)).round(3)
        status: Status = "linked" if confidences.max() >= SURE else "unsure"
        return [
            Link(
                exercise.id,
                rank,
                self._book.title,
                topic.id,
                topic.title,
                float(confidences[column]),
                "not-in-book" if outside else status,
                topic.passages[0].id,
                topic.passages[0].text,
            )
            for rank, column in enumerate(np.argsort(-chances, kind="stable")[:top].tolist(), 1)
            for topic in [self._book.sections[column]]
        ]

    def _stems(self, text: str) -> set[str]:
        words = [w for w in self._analyser.words(text) if w not in self._analyser.function_words]
        return set(self._analyser.stems(words))

    def _spoken(self, exercise: Exercise) -> Exercise:
        if self._analyser.language != "en":
            return exercise
        text, *rest = map(_in_words, (exercise.text, *exercise.choices, *exercise.answers))
        choices = len(exercise.choices)
        return replace(
            exercise, text=text, choices=tuple(rest[:choices]), answers=tuple(rest[choices:])
        )


def weigh(votes: Columns, weights: Sequence[float]) -> Floats:
    """Give the probability of each topic for each question: the softmax of the weighted votes."""
    return softmax(np.tensordot(weights, np.array(list(votes.values())), 1))


def _text(topic: Topic) -> str:
    return f"{topic.title}. {topic.description}"


def _in_words(text: str) -> str:
    for word, sign in _SIGNS.items():
        text = re.sub(sign, f" {word} ", text)
    return text
