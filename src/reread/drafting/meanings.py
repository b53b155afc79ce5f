"""Ask what a term means, with the definitions of terms like it as the wrong choices."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from reread.drafting.distractors import Distractors
from reread.drafting.echoes import Echoes
from reread.drafting.gaps import Gap
from reread.drafting.grammar import Grammar
from reread.drafting.models import Logistic
from reread.drafting.relations import Relations
from reread.drafting.statements import capitalised
from reread.drafting.vocabulary import Term, Vocabulary

_FEWEST_WORDS, _MOST_WORDS = 4, 26
_LONGER = 2.2  # times as long as the right choice, or as short, at which a wrong one stands out
_SOUND = 0.42  # the least chance of singling its term out, for a definition that is a wrong choice
_RELATED = 0.2  # the least chance of being like the key, for a term whose meaning is a choice
_COMPARED = 8
_SAME_GENUS, _SAME_WORDS = 0.4, 0.5
_SAME = 0.7  # the share of its words at which a definition may say the same as the right one
_SECOND_CLAUSE = re.compile(
    r"[:;—]| while | because |"
    r"^[^,]*, and |\b(?:this|these|those)\b(?! who| that)|^\S+(?: \S+){1,2} and \w+s "
)
_CONTRASTS = (", but", ", men", ", aber")  # what follows may be what tells two terms apart
_NO_MEANING = re.compile(r"(?i)(?:an?|the) (?:\w+ )?(?:term|word|name)\b|.*\. |.*\|")


class Meaning(NamedTuple):
    """What a definition says of its term, as a phrase, with the keys of its content words."""

    text: str
    words: frozenset[str]


class Meanings:
    """The definitions of one book that can serve as choices."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        relations: Relations,
        echoes: Echoes,
        distractors: Distractors,
        gaps: Iterable[Gap],
    ) -> None:
        self._relations, self._echoes, self._distractors = relations, echoes, distractors
        self._of_gap: dict[Gap, Meaning] = {}
        self._definitions: defaultdict[Term, list[Gap]] = defaultdict(list)
        for gap in gaps:
            if gap.defines and (text := _phrase(gap.stem, vocabulary.grammar)):
                self._of_gap[gap] = Meaning(text, frozenset(vocabulary.content_words(text)))
                self._definitions[gap.term].append(gap)

    def of(self, gap: Gap) -> Meaning | None:
        """Return what a gap's sentence says that its term means, if that can stand as a choice."""
        return self._of_gap.get(gap)

    def wrong(
        self, gap: Gap, model: Logistic, quality: Callable[[Gap], float]
    ) -> list[tuple[str, float]]:
        """Return other terms' meanings, each with its chance of being like the key, best first.

        One that begins with the same noun, or has words of the right one, is likelier than its
        term alone says.
        """
        right, ranked = self._of_gap[gap], []
        for other, chance in islice(self._others(gap, model, quality), _COMPARED):
            meaning = self._of_gap[other]
            has_genus = bool(gap.genus) and other.genus == gap.genus
            shared = len(meaning.words & right.words) / (len(right.words) or 1)
            raised = chance + (1 - chance) * (_SAME_GENUS * has_genus + _SAME_WORDS * shared)
            ranked.append((meaning.text, raised))
        return sorted(ranked, key=lambda choice: -choice[1])

    def _others(
        self, gap: Gap, model: Logistic, quality: Callable[[Gap], float]
    ) -> Iterator[tuple[Gap, float]]:
        """Yield a good definition of each term that is like the key and is no synonym of it."""
        right = self._of_gap[gap]
        hinted = self._echoes.of(gap.term, right.words)
        chosen = [gap.term]
        alike = takewhile(lambda pair: pair[1] >= _RELATED, self._distractors.alike(gap, model))
        for term, chance in alike:
            others = self._definitions.get(term, ())
            if not others or any(self._relations.overlap(term, other) for other in chosen):
                continue
            for other in sorted(others, key=quality, reverse=True):
                meaning = self._of_gap[other]
                # A right choice that shares a word with the term must not stand out by that.
                hides = hinted <= self._echoes.of(gap.term, meaning.words) != gap.term.words
                if hides and quality(other) >= _SOUND and _can_stand_beside(meaning, right):
                    chosen.append(term)
                    yield other, chance
                    break


def _can_stand_beside(wrong: Meaning, right: Meaning) -> bool:
    is_as_long = 1 / _LONGER <= len(wrong.text) / len(right.text) <= _LONGER
    return is_as_long and len(wrong.words & right.words) <= _SAME * len(wrong.words | right.words)


def _phrase(stem: str, grammar: Grammar) -> str:
    """Return the words of a stem that say what its blank is, up to any afterthought."""
    for pattern in grammar.meanings:
        if found := pattern.fullmatch(stem):
            text = found["meaning"].removesuffix(".")
            breaks = grammar.afterthought.finditer(text)
            cuts = (text[: cut.start()] for cut in breaks if cut[0] not in _CONTRASTS)
            text = next((cut for cut in cuts if cut.count(" ") > _FEWEST_WORDS), text)
            is_whole = (
                not _SECOND_CLAUSE.search(text)
                and text.count("(") == text.count(")")
                and not _NO_MEANING.match(text)
            )
            fits = _FEWEST_WORDS <= len(text.split()) <= _MOST_WORDS
            return capitalised(text) if is_whole and fits else ""
    return ""
