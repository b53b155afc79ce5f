"""Make an excerpt: the likeliest passages of a section, with what they need to make sense."""

import re
from collections.abc import Iterable, Sequence
from functools import cache

from reread.content import Passage, Section
from reread.text.words import UNSPACED_CHARACTER

MOST_WORDS = 250
"""The length of an excerpt, unless it is one longer paragraph."""

_FEWEST_WORDS = 45
_MOST_STRETCHES = 2
_MOST_CONSIDERED = 8
_WORTH_ADDING = 0.03  # the probability from which a further passage is shown
_OVERHEAD = 40  # words: what it costs a reader to start on another passage
_REACH = 4  # passages on each side that one passage can depend on
_SET_APART = ("list", "math", "table", "code")
_UNFINISHED = re.compile(r"[\w,:;：]")


def word_count(text: str) -> float:
    """Count words. Where a script has no spaces, two characters are one word."""
    return len(text.split()) + (0 if text.isascii() else len(UNSPACED_CHARACTER.findall(text)) / 2)


def excerpt_text(passages: Iterable[Passage]) -> str:
    """Return passages as plain text, with an empty line between them."""
    return "\n\n".join(passage.text for passage in passages)


def excerpt_around(section: Section, passage_id: str) -> tuple[Passage, ...]:
    """Return the excerpt for a passage that was chosen in another way, such as by a teacher."""
    passages = section.passages
    anchor = next((i for i, passage in enumerate(passages) if passage.id == passage_id), 0)
    return tuple(passages[i] for i in ExcerptMaker(passages).around(anchor))


class ExcerptMaker:
    """Makes the excerpts of one section. Passages are named by their position in it."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self._passages = passages
        self._units: dict[int, frozenset[int]] = {}
        self._words = cache(lambda position: word_count(passages[position].text))

    def around(self, anchor: int) -> list[int]:
        """Return the excerpt that is about one passage."""
        return self._filled(set(self._unit(anchor)), anchor)

    def likeliest(self, probabilities: Sequence[float]) -> list[int]:
        """Return the excerpt that holds the likeliest passage, and most probability besides.

        This is the greedy solution of a knapsack problem. It takes one worked example at most.
        """
        order = sorted(range(len(probabilities)), key=probabilities.__getitem__, reverse=True)
        anchor = order[0]
        chosen = set(self._unit(anchor))
        room = MOST_WORDS - self._length(chosen)
        others = [
            i
            for i in order[1:_MOST_CONSIDERED]
            if probabilities[i] >= _WORTH_ADDING and i not in chosen and self._words(i) <= room
        ]
        others.sort(key=lambda i: -probabilities[i] / (self._length(self._unit(i)) + _OVERHEAD))
        for other in others:
            more = chosen | self._unit(other)
            chosen = more if self._is_readable(more) else chosen
        return self._filled(chosen, anchor)

    def _length(self, positions: Iterable[int]) -> float:
        return sum(map(self._words, positions))

    def _is_readable(self, positions: set[int]) -> bool:
        if self._length(positions) > MOST_WORDS:
            return False
        stretches = sum(i - 1 not in positions for i in positions)
        examples = {self._passages[i].example for i in positions} - {""}
        return stretches <= _MOST_STRETCHES and len(examples) <= 1

    def _filled(self, chosen: set[int], anchor: int) -> list[int]:
        """Close the gaps of one passage, and give a short excerpt its neighbours."""
        gaps = [i + 1 for i in sorted(chosen) if i + 2 in chosen and i + 1 not in chosen]
        for gap in gaps:
            if self._is_readable(chosen | {gap}):
                chosen.add(gap)
        for step in (1, -1, 2, -2):
            if self._passages[anchor].example or self._length(chosen) >= _FEWEST_WORDS:
                break
            near = anchor + step
            is_next = near - 1 in chosen or near + 1 in chosen
            if is_next and self._is_beside(near, anchor):
                more = chosen | self._unit(near)
                chosen = more if self._is_readable(more) else chosen
        return sorted(chosen)

    def _unit(self, position: int) -> frozenset[int]:
        """Return a passage with as much as fits of what it can't be read without."""
        if position not in self._units:
            unit = {position}
            for run in self._required_neighbours(position):
                for other in run:
                    if self._length(unit | {other}) > MOST_WORDS:
                        break
                    unit.add(other)
            self._units[position] = frozenset(unit)
        return self._units[position]

    def _required_neighbours(self, position: int) -> list[Sequence[int]]:
        """Return the runs of passages that belong with one, each run from its nearest passage."""
        passages = self._passages
        if example := passages[position].example:
            members = [i for i, passage in enumerate(passages) if passage.example == example]
            problem = [i for i in members if passages[i].role == "problem"]
            return [problem, range(position - 1, members[0] - 1, -1), members[len(problem) :]]
        first = last = position
        while self._is_beside(first - 1, position) and _runs_on(*passages[first - 1 : first + 1]):
            first -= 1
        while self._is_beside(last + 1, position) and _runs_on(*passages[last : last + 2]):
            last += 1
        is_unexplained = passages[position].kind == "code" or passages[first].kind in _SET_APART
        if is_unexplained and self._is_beside(last + 1, position):
            last += 1
        return [range(position - 1, first - 1, -1), range(position + 1, last + 1)]

    def _is_beside(self, other: int, position: int) -> bool:
        """Tell whether a passage is close to another, and part of the same running text."""
        if not 0 <= other < len(self._passages) or abs(other - position) > _REACH:
            return False
        one, two = self._passages[other], self._passages[position]
        return (one.headings, one.role, one.example) == (two.headings, two.role, two.example)


def _runs_on(before: Passage, after: Passage) -> bool:
    is_unfinished = before.kind == "text" and bool(_UNFINISHED.match(before.text[-1:]))
    is_set_apart = after.kind in _SET_APART or after.text.startswith("$$")
    return is_unfinished or is_set_apart or after.text[:1].islower()
