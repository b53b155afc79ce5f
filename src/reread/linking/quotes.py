"""Find the sentence of an excerpt that answers a question."""

import numpy as np

from reread.arrays import Flags
from reread.content import Passage
from reread.linking.passage_signals import PassageIndex, Signals
from reread.sparse import spans

# The shares of words that a sentence must hold: the question's alone, or both its and the key's.
_OF_STEM_ALONE = 0.6
_OF_STEM, _OF_KEY = 0.15, 0.45
_SHORTEST, _LONGEST = 12, 500  # characters


def answering_sentences(index: PassageIndex, signals: Signals, is_shown: Flags) -> list[str]:
    """Return for each row the shown sentence that holds most of the question and its key.

    It is empty where none holds enough, in any but a question's first section, and for a
    calculation or code, which no sentence answers.
    """
    grid, sentence_grid = signals.grid, signals.sentence_grid
    is_prose = np.sum(list(signals.traits.values()), axis=0) < 0.5
    is_first = np.diff(grid.question, prepend=-1) > 0
    cells = np.flatnonzero(is_shown & (is_prose & is_first)[grid.row])
    counts = np.diff(index.first_sentence)[grid.text[cells]]
    sentence = spans(index.first_sentence[grid.text[cells]], counts)
    row, passage = np.repeat(grid.row[cells], counts), np.repeat(grid.text[cells], counts)
    cell = sentence + (sentence_grid.starts - sentence_grid.first_text[grid.section])[row]
    stem, key = signals.stem_in_sentence[cell], signals.key_in_sentence[cell]
    has_key = np.maximum.reduceat(signals.key_in_sentence, sentence_grid.starts)[row] > 0
    is_enough = np.where(has_key, (stem >= _OF_STEM) & (key >= _OF_KEY), stem >= _OF_STEM_ALONE)
    likely, scores = np.flatnonzero(is_enough), (stem + key).round(4)
    quotes = [""] * len(grid.section)
    for i in likely[np.argsort(-scores[likely], kind="stable")].tolist():
        if not quotes[row[i]]:
            text = index.sentence(passage[i], sentence[i])
            quotes[row[i]] = text if _is_statement(text, index.layout.passages[passage[i]]) else ""
    return quotes


def _is_statement(sentence: str, passage: Passage) -> bool:
    return (
        passage.kind in ("text", "list")
        and passage.role in ("", "summary")
        and _SHORTEST <= len(sentence) <= _LONGEST
        and not sentence.endswith(("?", "？", ":"))
    )
