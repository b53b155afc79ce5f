"""Decide whether a student can be asked to type a term, and which answers are then right."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from reread.drafting.forms import head
from reread.drafting.gaps import DEFINITION, SUBJECT_OF_SUMMARY, Gap
from reread.drafting.relations import Relations
from reread.drafting.statements import BLANK
from reread.drafting.vocabulary import Vocabulary

_LONGEST = 3  # words
_KEY_TERM, _NAMED_TERM = 0.5, 0.25  # the least chance of being a key term
_SAME_MEANING, _NEAR_MEANING = 0.75, 0.4  # shares of clues that two definitions have in common
_SURE_TERM, _SUPPORTED, _FULL = 0.6, 0.35, 6  # a chance, a share of clues, and a count of them
_TECHNICAL = 10  # letters
_FIRST_MENTIONS = 4
_RARE = 2  # mentions


class TypedAnswers:
    """A blank with no choices needs a definition that fits one term and no other."""

    def __init__(self, vocabulary: Vocabulary, relations: Relations, gaps: Iterable[Gap]) -> None:
        self._vocabulary, self._relations = vocabulary, relations
        terms = vocabulary.terms.values()
        self._heads = Counter(head(t.key) for t in terms if " " in t.key and t.best >= _NAMED_TERM)
        self._definitions: defaultdict[str, list[Gap]] = defaultdict(list)
        for gap in gaps:
            for clue in gap.clues if gap.strength >= DEFINITION else ():
                self._definitions[clue].append(gap)

    def accepted(self, gap: Gap, echoed: set[str]) -> list[str]:
        """Return the key and the book's other names for it, or nothing if it can't be typed."""
        term = gap.term
        least = _NAMED_TERM if gap.strength == 1 else _KEY_TERM
        if not (gap.is_exact or _is_key_fact(gap)):
            return []
        # A glossary vouches for its terms, and the ranker undervalues Swedish and German ones.
        is_vouched = gap.strength == 1 and (
            gap.article is None or self._vocabulary.language != "en"
        )
        if term.best < least and not is_vouched:
            return []
        if gap.strength < 1 and len(term.sentences) < _RARE and term.best < _SURE_TERM:
            return []
        if gap.strength < 1 and _only_describes(gap):
            return []
        if len(term.key.split()) > _LONGEST:
            return []
        if not all(map(self._vocabulary.is_commonplace, echoed - {head(term.key)})):
            return []
        if self._relations.may_have_other_name(term) or self._has_rival(gap, echoed):
            return []
        names = [gap.answer, *gap.other_names, *self._relations.other_names[term]]
        names += self._short_forms(gap, echoed)
        distinct: dict[str, str] = {}
        for name in names:
            distinct.setdefault(name.casefold(), name)
        if any(name in gap.stem.casefold() for name in distinct if len(name) > 3):
            return []
        return list(distinct.values())

    def _short_forms(self, gap: Gap, echoed: set[str]) -> list[str]:
        """Return the one word of two that is enough, as the stem or the book implies the other."""
        words, noun = gap.answer.split(), head(gap.term.key)
        if len(words) != 2 or self._vocabulary.language != "en":
            return []
        if noun in echoed:
            return words[:1] if gap.stem.endswith(f"called {BLANK}.") else []
        modifier = gap.term.key.split()[0]
        is_only_kind = self._heads[noun] == 1 and not self._vocabulary.is_commonplace(noun)
        is_long = len(noun) >= _TECHNICAL
        return (
            words[1:]
            if is_only_kind and is_long and self._vocabulary.is_commonplace(modifier)
            else []
        )

    def _has_rival(self, gap: Gap, echoed: set[str]) -> bool:
        """Whether the key's head alone would do, or another term is defined in the same words."""
        broader = None if echoed else self._vocabulary.terms.get(head(gap.term.key))
        if broader is gap.term:
            broader = None
        if broader and broader.best >= _KEY_TERM and gap.strength < 1:
            return True
        for other in {other for clue in gap.clues for other in self._definitions[clue]}:
            if other.term is gap.term:
                continue
            shared = len(other.clues & gap.clues) / len(gap.clues)
            if other.term is broader and shared >= _NEAR_MEANING:
                return True
            if other.passage is not gap.passage and shared >= _SAME_MEANING:
                return True
        return False


def _only_describes(gap: Gap) -> bool:
    """Whether a stem says something new of a term long after its section has introduced it."""
    here = [sentence for sentence in gap.term.sentences if sentence.section == gap.section]
    introduces = any(sentence.passage is gap.passage for sentence in here[:_FIRST_MENTIONS])
    return not introduces and gap.support < _SUPPORTED


def _is_key_fact(gap: Gap) -> bool:
    """Whether a stem says much of a section's own key term, and the book says so twice."""
    return (
        gap.strength >= SUBJECT_OF_SUMMARY
        and gap.term.chances.get(gap.section, 0) >= _SURE_TERM
        and gap.support >= _SUPPORTED
        and len(gap.clues) >= _FULL
        and gap.strength < DEFINITION
    )
