"""Query likelihood with Dirichlet smoothing (Zhai and Lafferty, 2001), on two levels."""

import numpy as np

from reread.arrays import Floats, Ints
from reread.linking.postings import Counts


class DirichletLanguageModel:
    """Scores how much likelier a question's terms are in a section than in the whole book.

    A section's term frequencies lean on its chapter's, and those on the book's, so a term that
    only a neighbouring section uses still counts for something. `mu` is how many terms' worth of
    trust each level puts in the one above. `weights` has an item for each entry of `sections`,
    and says how much its term counts.
    """

    def __init__(
        self, sections: Counts, chapter_of: Ints, mu: float, weights: Floats | None = None
    ) -> None:
        weights = np.ones_like(sections.count) if weights is None else weights
        chapters = sections.merged(chapter_of)
        in_book = chapters.collection_frequency() / max(float(chapters.count.sum()), 1)
        expected = mu * in_book
        chapter_length = chapters.lengths + mu
        is_first = sections.opens_group(chapter_of)
        in_chapter = (chapters.count + expected) / chapter_length[chapters.text]
        in_own_chapter = in_chapter[np.cumsum(is_first) - 1]

        # The log ratio splits into a gain for each term that is present and a cost for every term.
        self._chapter_of = chapter_of
        self._chapters = chapters.weighted(weights[is_first] * np.log1p(chapters.count / expected))
        self._sections = sections.weighted(weights * np.log1p(sections.count / mu / in_own_chapter))
        self._weights = sections.by_term(weights)
        self._cost = np.log(chapter_length[chapter_of] / mu * (sections.lengths / mu + 1))

    def score(self, asked: Counts) -> Floats:
        """Return a row for each question and a column for each section."""
        gain = self._sections.score(asked) + self._chapters.score(asked)[:, self._chapter_of]
        scores: Floats = gain - self._weights.score(asked) * self._cost
        return scores
