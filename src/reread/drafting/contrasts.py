"""Ask which way a relation goes, as in "Pressure ____ with depth"."""

import re
from collections.abc import Iterator

from reread.drafting.gaps import Gap, endings, generality
from reread.drafting.statements import BLANK, stands_alone
from reread.drafting.vocabulary import Sentence, Vocabulary

_FEWEST_CLUES = 4
_STRENGTH, _IN_SUMMARY = 0.58, 0.1


def find_contrasts(vocabulary: Vocabulary) -> Iterator[Gap]:
    """Yield a gap for each general statement that relates a term to something in one direction."""
    scales = vocabulary.grammar.scales
    scale_of = {phrase: scale for scale in reversed(scales) for phrase in scale[:2]}
    phrases = "|".join(sorted(scale_of, key=len, reverse=True))
    pattern = re.compile(rf"(?<= )(?:{phrases})(?=[ ,.])")
    for sentence in vocabulary.sentences:
        if sentence.mentions and (found := pattern.search(sentence.text)):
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
    if not sentence.is_summary and term.chances.get(sentence.section, 0) < 0.02:
        return None
    telling = [phrase.split()[0][:6] for phrase in scale[:2]]
    for ending in endings(grammar, after):
        stem = f"{before}{BLANK}{ending}"
        clues = frozenset(vocabulary.content_words(before + ending))
        if len(clues) < _FEWEST_CLUES or telling[scale.index(found[0])] in stem.lower():
            continue
        if stands_alone(stem, grammar) and (share := generality(vocabulary, sentence, stem)):
            strength = share * _STRENGTH + _IN_SUMMARY * sentence.is_summary
            wrong = tuple(phrase for phrase in scale if phrase != found[0])
            place = (sentence.section, sentence.passage)
            return Gap(term, found[0], stem, None, strength, *place, clues, opposites=wrong)
    return None
