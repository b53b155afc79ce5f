"""Choose what to show within a section, once the sections are ranked.

A conditional logit model gives each passage of a section the probability that it teaches the
question. benchmarks/fit_excerpts.py fits the numbers in passage_weights.json.
"""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from reread.content import Exercise, Passage
from reread.linking.evidence import Layout
from reread.linking.excerpts import ExcerptMaker
from reread.linking.passage_signals import PassageIndex, Signals
from reread.linking.passage_terms import TermReader, common_stems
from reread.linking.postings import Floats
from reread.stats import sigmoid
from reread.text.words import Analyser

WEIGHTS_FILE = Path(__file__).with_name("passage_weights.json")
ALWAYS = "always"
_CELLS_IN_A_BATCH = 60_000
_ANSWERS = 0.4  # the share of a question and its key that a sentence must hold to be quoted
_SHORTEST_SENTENCE, _LONGEST_SENTENCE = 12, 500  # characters


class Choice(NamedTuple):
    """What to show in one section, and the probability that it teaches if the section does."""

    passage: Passage
    excerpt: tuple[Passage, ...]
    sentence: str
    confidence: float | None


class Asked(NamedTuple):
    """A question, the sections to look in, and the method's score for each of their passages.

    `sections` holds positions in the layout. `pinned` is a passage that the teacher chose.
    """

    exercise: Exercise
    sections: Sequence[int]
    scores: Floats
    pinned: Passage | None = None


@dataclass(frozen=True)
class PassageWeights:
    """Two small linear models, each by the names of its inputs."""

    signals: Mapping[str, Mapping[str, float]]
    """For each trait of a question, what it adds to the weight of each signal."""
    confidence: Mapping[str, float]
    """Gives the log-odds that an excerpt teaches the question, if its section does."""

    @classmethod
    def of(cls, method: str) -> Self:
        """Return the weights for a method. One that has none of its own trusts its own scores."""
        fitted = json.loads(WEIGHTS_FILE.read_bytes())
        return cls(**fitted.get(method, fitted["other"]))

    def probabilities(self, signals: Signals) -> Floats:
        """Return the probability of each passage within its section."""
        grid = signals.grid
        total = np.zeros(len(grid.row), np.float32)
        for trait, weights in self.signals.items():
            if trait == ALWAYS or signals.traits[trait].any():
                part = sum(weight * signals.passages[name] for name, weight in weights.items())
                total += part if trait == ALWAYS else part * signals.traits[trait][grid.row]
        return grid.softmax(total)

    def calibrated(self, signals: Signals, shown: Floats) -> Floats:
        """Return each row's confidence, from the probability that its excerpt holds."""
        inputs = confidence_inputs(signals, shown)
        return sigmoid(np.asarray(sum(w * inputs[name] for name, w in self.confidence.items())))


def confidence_inputs(signals: Signals, shown: Floats) -> dict[str, Floats]:
    """Return what the confidence is computed from, for each row."""
    shown = shown.clip(0.01, 0.99)
    return {
        ALWAYS: np.ones_like(shown),
        "shown": np.log(shown / (1 - shown)),
        "covered": np.maximum.reduceat(signals.passages["stem"], signals.grid.starts),
        "calculation": signals.traits["calculation"],
    }


class PassageChooser:
    """Picks the passages of a section that a student should read for a question."""

    def __init__(self, layout: Layout, analyser: Analyser, weights: PassageWeights) -> None:
        self.weights = weights
        self._layout = layout
        self._analyser = analyser
        self._makers = [ExcerptMaker(section.passages) for section in layout.sections]

    @cached_property
    def _common_stems(self) -> dict[str, float]:
        return common_stems(self._layout.passages, self._analyser)

    def asked(
        self, exercise: Exercise, sections: Sequence[int], scores: Floats, pinned: Passage | None
    ) -> Asked:
        """Keep, of a question's scores for all the book's passages, those in its sections."""
        starts = self._layout.starts
        kept = [scores[starts[section] : starts[section + 1]] for section in sections]
        return Asked(exercise, sections, np.concatenate(kept), pinned)

    def nearest(self, questions: Sequence[Asked]) -> Iterator[list[Choice]]:
        """Yield only the passages that the method itself scores highest, with no excerpts."""
        for asked in questions:
            choices, scores = [], asked.scores
            for section in asked.sections:
                passages = self._layout.sections[section].passages
                choices.append(Choice(passages[scores[: len(passages)].argmax()], (), "", None))
                scores = scores[len(passages) :]
            yield choices

    def choose(self, questions: Sequence[Asked]) -> Iterator[list[Choice]]:
        """Yield for each question a choice in each of its sections."""
        for batch, index, signals in self.signals(questions):
            choices = self.choices(batch, index, signals)
            for asked in batch:
                yield [next(choices) for _ in asked.sections]

    def signals(
        self, questions: Sequence[Asked]
    ) -> Iterator[tuple[list[Asked], PassageIndex, Signals]]:
        """Yield the signals of a batch of questions at a time. Only their sections are indexed."""
        needed = np.unique([section for asked in questions for section in asked.sections])
        reader = TermReader(self._analyser, self._common_stems)
        index = PassageIndex([self._layout.sections[position] for position in needed], reader)
        for batch in _batches(questions):
            signals = index.signals(
                [asked.exercise for asked in batch],
                np.repeat(np.arange(len(batch)), [len(asked.sections) for asked in batch]),
                np.searchsorted(needed, [s for asked in batch for s in asked.sections]),
                np.concatenate([asked.scores for asked in batch], dtype=np.float32),
            )
            yield batch, index, signals

    def choices(
        self, batch: Sequence[Asked], index: PassageIndex, signals: Signals
    ) -> Iterator[Choice]:
        """Yield a choice for each row of the signals."""
        rows = [(asked, section) for asked in batch for section in asked.sections]
        by_row = np.split(self.weights.probabilities(signals).round(5), signals.grid.starts[1:])
        made, shown = [], []
        for row, ((asked, position), cells) in enumerate(zip(rows, by_row, strict=True)):
            passages, maker = self._layout.sections[position].passages, self._makers[position]
            probabilities = cells.tolist()
            is_pinned = asked.pinned is not None and asked.pinned in passages
            anchor = passages.index(asked.pinned) if is_pinned else int(cells.argmax())
            excerpt = maker.around(anchor) if is_pinned else maker.likeliest(probabilities)
            sentence = _sentence(index, signals, row, excerpt)
            made.append(
                (passages[anchor], tuple(passages[i] for i in excerpt), sentence, is_pinned)
            )
            shown.append(sum(probabilities[i] for i in excerpt))
        confidences = (
            self.weights.calibrated(signals, np.array(shown)).astype(float).round(3).tolist()
        )
        for (passage, shown_passages, sentence, is_pinned), confidence in zip(
            made, confidences, strict=True
        ):
            yield Choice(passage, shown_passages, sentence, 1.0 if is_pinned else confidence)


def _sentence(index: PassageIndex, signals: Signals, row: int, excerpt: Iterable[int]) -> str:
    """Return the excerpt's sentence that answers the question, or nothing if none seems to."""
    if signals.traits["calculation"][row] > 0.5:
        return ""
    grid, section = signals.sentence_grid, signals.grid.section[row]
    start, first = int(grid.starts[row]), int(grid.first_text[section])
    scores = signals.sentences[start : start + grid.lengths[row]]
    found, best = "", _ANSWERS
    for offset in np.flatnonzero(scores > _ANSWERS).tolist():
        position = int(np.searchsorted(index.first_sentence, first + offset, "right")) - 1
        passage, text = index.layout.passages[position], index.sentences[first + offset]
        is_statement = (
            passage.kind in ("text", "list")
            and passage.role not in ("objectives", "problem")
            and _SHORTEST_SENTENCE <= len(text) <= _LONGEST_SENTENCE
            and not text.endswith(("?", "？", ":"))
        )
        is_shown = position - index.layout.starts[section] in excerpt
        if is_statement and is_shown and scores[offset] > best + 1e-6:
            found, best = text, float(scores[offset])
    return found


def _batches(questions: Iterable[Asked]) -> Iterator[list[Asked]]:
    batch: list[Asked] = []
    cells = 0
    for asked in questions:
        batch.append(asked)
        cells += len(asked.scores)
        if cells >= _CELLS_IN_A_BATCH:
            yield batch
            batch, cells = [], 0
    if batch:
        yield batch
