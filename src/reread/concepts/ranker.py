"""How likely each phrase is to be a key term of its section, from the text alone."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from reread.concepts.contexts import Surroundings, contexts
from reread.concepts.cues import Cues
from reread.concepts.features import describe, plausible
from reread.concepts.network import Columns, Network
from reread.concepts.phrases import Phrases
from reread.concepts.rivalry import ranks, rivalry
from reread.concepts.stream import Floats, Ints, Stream
from reread.stats import sigmoid

_SHORTLIST = 70  # for each section
_TERMS_PER_TOKEN = 0.0019  # in the glossaries that the ranker is fitted on
_TERMS_PER_SECTION = 3  # at least: short sections, as in school books, are denser
_PULL = 0.6


class Survey:
    """A book's phrases, and all that is seen of them before any fitted model is asked."""

    def __init__(self, stream: Stream) -> None:
        self.stream = stream
        self.cues = Cues(stream)
        self.phrases = Phrases.of(stream, self.cues)
        self.surroundings = Surroundings.of(self.cues)
        self.contexts = contexts(self.phrases, self.surroundings)
        self.rows = plausible(self.phrases, self.cues, self.contexts)

    @cached_property
    def columns(self) -> Columns:
        return describe(self.phrases, self.cues, self.contexts, self.rows)

    def shortlist(self, screen: Network) -> tuple[Ints, Columns]:
        """Each section's best candidates, with how they stand against each other."""
        score = screen.log_odds(self.columns)
        kept = ranks(self.phrases.section_of[self.rows], score) < _SHORTLIST
        columns = {name: column[kept] for name, column in self.columns.items()}
        return self.rows[kept], columns | rivalry(self.phrases, self.rows[kept], score[kept])


@dataclass(frozen=True)
class Ranker:
    """One model screens all phrases, and another judges the shortlist."""

    screen: Network
    judge: Network

    @classmethod
    def shipped(cls) -> Self:
        return cls(Network.named("screen"), Network.named("judge"))

    def chances(self, survey: Survey) -> tuple[Ints, Floats]:
        """The shortlisted candidates, and the probability that each is a key term."""
        if not len(survey.rows):
            return survey.rows, np.zeros(0)
        rows, columns = survey.shortlist(self.screen)
        log_odds = self.judge.log_odds(columns)
        # A style that the model hasn't met makes it shy or bold throughout. Pull the book's
        # expected number of terms toward what is usual for its length.
        stream = survey.stream
        usual = max(
            _TERMS_PER_TOKEN * len(stream.word), _TERMS_PER_SECTION * len(stream.book.sections)
        )
        shifts = np.linspace(-3, 3, 61)
        shift = np.interp(usual, [sigmoid(log_odds + s).sum() for s in shifts], shifts)
        return rows, sigmoid(log_odds + _PULL * shift)
