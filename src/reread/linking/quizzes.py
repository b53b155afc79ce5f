"""Infer what a quiz is about from all its questions together."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from reread.content import Exercise
from reread.linking.postings import Floats, Ints

_LEAK = 0.03  # the share of a quiz's questions that come from outside its chapters
_SMALLEST_CATEGORY = 4


def group_rows(exercises: Sequence[Exercise], quizzes: Sequence[str]) -> list[list[int]]:
    """Return the rows of each quiz. A category of some size is a quiz of its own."""
    keys = [(quiz, e.category) for e, quiz in zip(exercises, quizzes, strict=True)]
    sizes = Counter(keys)
    groups = defaultdict(list)
    for row, key in enumerate(keys):
        groups[key if sizes[key] >= _SMALLEST_CATEGORY else (key[0], "")].append(row)
    return list(groups.values())


def quiz_log_prior(probabilities: Floats, chapter_of: Ints) -> Floats:
    """Return for each question the log prior of each section, given the quiz's other questions."""
    size = int(chapter_of.max()) + 1
    member = np.eye(size)[chapter_of]
    base = member.mean(axis=0)
    spans = [(a, a + n) for n in range(1, min(size, 9)) for a in range(size - n + 1)] + [(0, size)]
    runs = np.array([(np.arange(size) >= a) & (np.arange(size) < b) for a, b in spans])
    ratio = (1 - _LEAK) * runs / (runs @ base)[:, None] + _LEAK
    prior = np.append(-2 * np.log(runs.sum(axis=1))[:-1], np.log(size))
    each = np.log(probabilities @ member @ ratio.T)
    others = prior + each.sum(axis=0) - each
    others = np.exp(others - others.max(axis=1, keepdims=True))
    log_prior: Floats = np.log(others @ ratio / others.sum(axis=1, keepdims=True))
    return log_prior[:, chapter_of]
