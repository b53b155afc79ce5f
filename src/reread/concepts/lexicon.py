"""How a language at large uses a word, which one book can't show.

benchmarks/fit_lexicon.py counts the English figures in encyclopedia articles.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from reread.arrays import Floats
from reread.concepts.mlp import FOLDER

LEXICON_FILE = FOLDER / "english_words.npz"
FIGURES = ("spread", "burst", "noun", "verb")
"""The log of the number of articles with the word; how often it recurs in one (Church and Gale,
1995); how often it closes a phrase that an article opens; and how often it leads up to an article.
"""


def word_figures(words: Sequence[str], language: str) -> Floats:
    """Give a row of `FIGURES` for each word. A rare word, or another language, has zeros."""
    if language != "en":
        return np.zeros((len(words), len(FIGURES)))
    rows, table = _english()
    return table[[rows.get(word.lower(), -1) for word in words]]


@cache
def _english() -> tuple[dict[str, int], Floats]:
    with np.load(LEXICON_FILE, allow_pickle=False) as arrays:
        words = arrays["words"].tobytes().decode().split()
        table = np.vstack([arrays["figures"], np.zeros(len(FIGURES))])
    return {word: row for row, word in enumerate(words)}, table
