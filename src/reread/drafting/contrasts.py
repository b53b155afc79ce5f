"""Ask which way a relation goes, as in "Pressure ____ with depth"."""

import re
from collections.abc import Iterator

from reread.drafting.gaps import Gap, endings, is_general
from reread.drafting.statements import BLANK, stands_alone
from reread.drafting.vocabulary import Sentence, Vocabulary

_FEWEST_CLUES = 4
_STRENGTH = 0.68


def find_contrasts(vocabulary: Vocabulary) -> Iterator[Gap]:
    """Yield a gap for each statement of a summary that says which way a relation goes."""
    scales = vocabulary.grammar.scales
    scale_of = {phrase: scale for scale in reversed(scales) for phrase in scale[:2]}
    phrases = "|".join(sorted(scale_of, key=len, reverse=True))
    pattern = re.compile(rf"(?<= )(?:{phrases})(?=[ ,.])")
    for sentence in vocabulary.sentences:
        if sentence.is_summary and (found := pattern.search(sentence.text)):
            gap = _gap(vocabulary, sentence, found, scale_of[found[0]])
            if gap:
                yield gap


def _gap(
    vocabulary: Vocabulary, sentence: Sentence, found: re.Match[str], scale: tuple[str, ...]
) -> Gap | None:
    grammar = vocabulary.grammar
    before, after = sentence.text[: found.start()], sentence.text[found.end() :]
    terms = [mention.term for mention in sentence.mentions if mention.term.best >= 0.1]
    if not terms or grammar.unasserted.search(before):
        return None
    term = max(terms, key=lambda term: term.chances.get(sentence.section, 0))
    telling = [phrase.removeprefix("is ").split()[0][:6] for phrase in scale[:2]]
    for ending in endings(grammar, after):
        stem = f"{before}{BLANK}{ending}"
        clues = frozenset(vocabulary.content_words(before + ending))
        if len(clues) < _FEWEST_CLUES or any(word in stem.lower() for word in telling):
            continue
        if stands_alone(stem, grammar) and is_general(vocabulary, sentence, stem):
            wrong = tuple(phrase for phrase in scale if phrase != found[0])
            place = (sentence.section, sentence.passage)
            return Gap(term, found[0], stem, None, _STRENGTH, *place, clues, opposites=wrong)
    return None
