"""Rank the sections for all questions together, from their scores, their quizzes and the hints."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reread.linking.evidence import Evidence, Layout
from reread.linking.hints import Hints
from reread.linking.links import Status
from reread.linking.postings import Floats, Ints
from reread.linking.quizzes import quiz_log_prior
from reread.linking.weights import Weights, ranking

SURE = 0.6
"""The confidence from which a first link is `linked`."""


@dataclass(frozen=True)
class Ranking:
    """The sections for each question, best first, with the probability of each."""

    order: Ints
    confidence: Floats
    in_book: Floats
    """The probability that the book teaches the question."""
    allowed: Ints
    """How many of the leading sections may be offered."""

    def offered(self, row: int, top: int) -> list[int]:
        positions: list[int] = self.order[row, : min(top, self.allowed[row])].tolist()
        return positions

    def status(self, row: int) -> Status:
        if self.in_book[row] < 0.5:
            return "not-in-book"
        return "linked" if round(float(self.confidence[row, 0]), 3) >= SURE else "unsure"


def rank_sections(
    weights: Weights,
    layout: Layout,
    scores: Floats,
    evidence: Evidence,
    hints: Hints,
    quizzes: Sequence[Sequence[int]],
) -> Ranking:
    """Combine the scores with the hints and with what each quiz's other questions are about."""
    scores = scores + hints.log_prior / weights.sharpness
    for rows in map(list, quizzes):
        if len(rows) > 1 and layout.chapter_of.max() < 100:
            prior = quiz_log_prior(weights.softmax(scores[rows]), layout.chapter_of)
            scores[rows] += prior / weights.sharpness
    order, ranked = ranking(scores)
    in_book = np.where(hints.placed | evidence.is_blank, 1, weights.taught(evidence))
    confidence = weights.confidence(evidence, ranked) * (in_book * ~evidence.is_blank)[:, None]
    confidence[hints.settled] = np.arange(order.shape[1]) == 0
    allowed_first = np.argsort(~np.take_along_axis(hints.allowed, order, 1), 1, kind="stable")
    return Ranking(
        order=np.take_along_axis(order, allowed_first, 1),
        confidence=np.take_along_axis(confidence, allowed_first, 1),
        in_book=in_book,
        allowed=hints.allowed.sum(axis=1),
    )
