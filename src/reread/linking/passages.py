"""Choose what to show within a section, once the sections are ranked."""

from collections.abc import Sequence

import numpy as np

from reread.content import Exercise, Passage
from reread.linking.evidence import Layout
from reread.linking.postings import Floats
from reread.text.words import Analyser

_WORTH_READING = 80  # characters; shorter passages are mostly labels and stray lines


class PassageChooser:
    """Picks the passage of a section that a student should read for a question."""

    def __init__(self, layout: Layout, analyser: Analyser) -> None:
        self._layout = layout
        self._prior = np.array([_prior(passage) for passage in layout.passages], np.float32)

    def choose(
        self, exercises: Sequence[Exercise], sections: Sequence[Sequence[int]], scores: Floats
    ) -> list[list[Passage]]:
        """Return a passage for each question and each of its ranked sections.

        `sections` holds positions in `layout.sections`. `scores` is the method's
        `Evidence.passages`, with a row for each question and a column for each passage.
        """
        starts = self._layout.starts.tolist()
        chosen = []
        for row, ranked in zip(scores + self._prior, sections, strict=True):
            best = [starts[s] + row[starts[s] : starts[s + 1]].argmax() for s in ranked]
            chosen.append([self._layout.passages[position] for position in best])
        return chosen


def _prior(passage: Passage) -> float:
    """Of passages that match about as well, a student is better served by a whole paragraph."""
    shortness = max(0.0, 1 - len(passage.text) / _WORTH_READING)
    return -4 * shortness - (passage.kind in ("figure", "math", "table"))
