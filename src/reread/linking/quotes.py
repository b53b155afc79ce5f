"""Find the sentence of an excerpt that answers a question."""

import numpy as np
from numpy.typing import NDArray

from reread.content import Passage
from reread.linking.passage_signals import PassageIndex, Signals
from reread.linking.postings import spans

_ANSWERS = 0.5  # the shares of the question's words and of the key's, added
_LEAST_OF_STEM = 0.08
_SHORTEST, _LONGEST = 12, 500  # characters


def answering_sentences(
    index: PassageIndex, signals: Signals, is_shown: NDArray[np.bool_]
) -> list[str]:
    """Return for each row the shown sentence that holds most of the question and its key.

    It is empty where none holds enough, and for a calculation or code, which no sentence answers.
    """
    grid, sentence_grid = signals.grid, signals.sentence_grid
    is_prose = signals.traits["calculation"] + signals.traits["code"] < 0.5
    cells = np.flatnonzero(is_shown & is_prose[grid.row])
    counts = np.diff(index.first_sentence)[grid.text[cells]]
    sentence = spans(index.first_sentence[grid.text[cells]], counts)
    row, passage = np.repeat(grid.row[cells], counts), np.repeat(grid.text[cells], counts)
    cell = sentence + (sentence_grid.starts - sentence_grid.first_text[grid.section])[row]
    stem = signals.stem_in_sentence[cell]
    scores = (stem + signals.key_in_sentence[cell]).round(4)
    likely = np.flatnonzero((scores >= _ANSWERS) & (stem >= _LEAST_OF_STEM))
    quotes = [""] * len(grid.section)
    for i in likely[np.argsort(-scores[likely], kind="stable")].tolist():
        text = index.sentences[sentence[i]]
        if not quotes[row[i]] and _is_statement(text, index.layout.passages[passage[i]]):
            quotes[row[i]] = text
    return quotes


def _is_statement(sentence: str, passage: Passage) -> bool:
    return (
        passage.kind in ("text", "list")
        and passage.role not in ("objectives", "problem")
        and _SHORTEST <= len(sentence) <= _LONGEST
        and not sentence.endswith(("?", "？", ":"))
    )
