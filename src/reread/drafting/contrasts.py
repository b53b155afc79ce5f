"""Ask which way a relation goes, as in "Pressure ____ with depth"."""

import re
from collections.abc import Iterator, Sequence

from reread.drafting.gaps import Gap, endings
from reread.drafting.grammar import Saying
from reread.drafting.statements import BLANK, stands_alone
from reread.drafting.vocabulary import Sentence, Vocabulary

_FEWEST_CLUES = 3
_ROOT = 6  # letters
_DAMAGED = re.compile(
    r"\b[A-Za-zΑ-ω]\d\b|\d[a-z]|[a-z][Α-ω]"
)  # what is left of an exponent or index
_GOES_ON_OTHERWISE = re.compile(r" (?:\d|as |enough |about \d|or |and (?:less|greater|in) )")
"""What follows a phrase that only bounds a number, or that its opposites can't replace."""


def find_contrasts(vocabulary: Vocabulary) -> Iterator[Gap]:
    """Yield a gap for each statement that says which way a relation goes."""
    scales = [scale.split(" | ") for scale in vocabulary.grammar.scales]
    scale_of = {scale[1]: scale for scale in reversed(scales)}
    scale_of |= {scale[0]: scale for scale in scales}
    phrases = "|".join(sorted(scale_of, key=len, reverse=True))
    pattern = re.compile(rf" ({phrases})(?=[ ,.])")
    for sentence in vocabulary.sentences:
        if not sentence.mentions or BLANK in sentence.text:
            continue
        for found in pattern.finditer(sentence.text):
            if gap := _gap(vocabulary, sentence, found, scale_of[found[1]]):
                yield gap


def _is_shown(answer: str, rest: str) -> bool:
    """Whether the rest of a stem states the same relation again."""
    telling = [
        word.removesuffix("s")[:_ROOT]
        for word in answer.split()
        if len(word) > 3 and word != "than"
    ]
    return bool(telling) and all(word in rest.lower() for word in telling)


def _gap(
    vocabulary: Vocabulary, sentence: Sentence, found: re.Match[str], scale: Sequence[str]
) -> Gap | None:
    grammar, answer = vocabulary.grammar, found[1]
    before, after = sentence.text[: found.start(1)], sentence.text[found.end() :]
    if grammar.unasserted.search(before[-120:]) or _GOES_ON_OTHERWISE.match(after):
        return None
    if answer.endswith(" same") and after[1:].partition(" ")[0] in vocabulary.content:
        return None
    terms = (mention.term for mention in sentence.mentions)
    term = max(terms, key=lambda term: (term.chances.get(sentence.section, 0), term.best))
    opposites = tuple(phrase for phrase in scale if phrase != answer)
    for ending in endings(grammar, after):
        if " " not in answer and _is_shown(opposites[0], before + ending):
            continue  # as in "Unlike poles attract, and like poles ____"
        clues = frozenset(vocabulary.content_words(before + ending))
        if len(clues) < _FEWEST_CLUES or not stands_alone(f"{before}{answer}{ending}", grammar):
            continue
        if _is_shown(answer, before + ending) or _DAMAGED.search(before + ending):
            continue
        return Gap(
            term=term,
            answer=answer,
            stem=f"{before}{BLANK}{ending}",
            article=None,
            saying=Saying.USES,
            sentence=sentence,
            clues=clues,
            is_shortened=ending != after,
            opposites=opposites,
        )
    return None
