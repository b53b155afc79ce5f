"""Query likelihood with Dirichlet smoothing (Zhai and Lafferty, 2001), on two levels."""

import numpy as np

from reread.linking.postings import Counts, Floats, Ints

_SECTION_PRIOR, _CHAPTER_PRIOR = 1500, 2000  # words' worth of trust in the level above


class DirichletLanguageModel:
    """Scores how much likelier a question's words are in a section than in the whole book.

    A section's word frequencies lean on its chapter's, and those on the book's, so a word that
    only a neighbouring section uses still counts for something.
    """

    def __init__(self, sections: Counts, chapters: Counts, chapter_of: Ints, stems: int) -> None:
        occurrences = np.bincount(sections.term, sections.count, stems).astype(np.float32)
        in_book = occurrences / max(float(occurrences.sum()), 1)

        expected = _CHAPTER_PRIOR * in_book[chapters.term]
        chapter_length = chapters.lengths + _CHAPTER_PRIOR
        entry = np.searchsorted(
            chapters.term * chapters.size + chapters.text,
            sections.term * chapters.size + chapter_of[sections.text],
        )
        in_chapter = ((chapters.count + expected) / chapter_length[chapters.text])[entry]

        # The log ratio splits into a gain for each word that is present and a cost for every word.
        self._chapter_of = chapter_of
        self._chapters = chapters.weighted(np.log1p(chapters.count / expected))
        self._sections = sections.weighted(np.log1p(sections.count / _SECTION_PRIOR / in_chapter))
        self._cost = np.log(
            chapter_length[chapter_of] / _CHAPTER_PRIOR * (sections.lengths / _SECTION_PRIOR + 1)
        )

    def score(self, asked: Counts) -> Floats:
        terms = np.bincount(asked.text, minlength=asked.size).astype(np.float32)
        gain = self._sections.score(asked) + self._chapters.score(asked)[:, self._chapter_of]
        scores: Floats = gain - np.outer(terms, self._cost)
        return scores
