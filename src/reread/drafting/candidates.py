"""Give each gap the forms in which it can be asked, each with its chance of being usable."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import islice
from statistics import fmean
from typing import NamedTuple

import numpy as np

from reread.content import Book
from reread.drafting.contrasts import find_contrasts
from reread.drafting.distractors import Distractors
from reread.drafting.echoes import Echoes
from reread.drafting.features import GapFeatures
from reread.drafting.gaps import KINDS, Gap, find_gaps
from reread.drafting.meanings import Meanings
from reread.drafting.models import Logistic
from reread.drafting.relations import Relations
from reread.drafting.statements import BLANK, capitalised
from reread.drafting.vocabulary import Term, Vocabulary

_FEWEST_WRONG, _MOST_WRONG = 2, 3
_PLAUSIBLE, _WORTH_ADDING = 0.25, 0.5
"""The least chance of being like the key for a wrong choice, and for one that isn't needed."""
_PLENTY = 4  # terms

# What the models can't see. A form's chance is its stem's times one of these.
_FILLER = 0.85  # a relation has a third choice that few believe
_UNLISTED = 0.88  # a typed answer may have a right name that the book leaves out
_LIKENESS_OF_CHOICES, _LIKENESS_OF_MEANINGS, _EXACTNESS_OF_MEANING = 0.42, 0.2, 0.4
"""Powers of the chances that wrong choices are like the key, and that a definition is exact."""
_GLOSSARY = 0.9  # the authors vouch for their glossary, so this stands for both of a stem's chances


class Candidate(NamedTuple):
    """A question with its right answers, the key first, and its wrong choices if it has any."""

    gap: Gap
    question: str
    right: Sequence[str]
    wrong: Sequence[str]
    chance: float
    """How likely it is to be usable as it stands."""

    @property
    def asks_meaning(self) -> bool:
        return self.question != self.gap.stem


class Candidates:
    """Every gap of one book, by the position of its section, and the means to judge it."""

    def __init__(self, book: Book, language: str | None, models: Mapping[str, Logistic]) -> None:
        vocabulary = Vocabulary(book, language)
        gaps = [*find_gaps(vocabulary), *find_contrasts(vocabulary)]
        relations, echoes = Relations(vocabulary, gaps), Echoes(vocabulary)
        self.models, self._relations, self._grammar = models, relations, vocabulary.grammar
        self._echoes = echoes
        self.features = GapFeatures(vocabulary, relations, echoes, gaps)
        self.distractors = Distractors(vocabulary, relations, echoes, gaps)
        self._meanings = Meanings(vocabulary, relations, echoes, self.distractors, gaps)
        self.gaps: defaultdict[int, list[Gap]] = defaultdict(list)
        for gap in sorted(gaps, key=lambda gap: gap.sentence.number):
            self.gaps[gap.sentence.section].append(gap)
        self._judged = cache(self._judge)

    def of(self, section: int, least: float, always: float) -> Iterator[Candidate]:
        """Yield the section's questions whose chance is at least `least`.

        Those below `always` are left out once plenty of terms have a better one.
        """
        found: dict[Term, float] = {}
        judged = self._judged(section)
        for gap in sorted(judged, key=judged.__getitem__, reverse=True):
            is_sound, has_one_answer = judged[gap]
            has_plenty = sum(chance > is_sound for chance in found.values()) >= _PLENTY
            if is_sound < (always if has_plenty else least):
                return
            if self._is_given_away(gap):
                continue
            forms = (
                self._with_choices(gap),
                self._typed(gap, has_one_answer),
                self._meaning(gap, has_one_answer),
            )
            for form in filter(None, forms):
                if (chance := form.chance * is_sound) >= least:
                    found[gap.term] = max(chance, found.get(gap.term, 0))
                    yield form._replace(chance=chance)

    def _judge(self, section: int) -> dict[Gap, tuple[float, float]]:
        """Return each gap's chance of being a sound stem, and then of needing no choices."""
        if not (gaps := self.gaps[section]):
            return {}
        columns, trust = self.features.of(gaps), self.features.trust(section)
        by_kind = [self.models[kind].chances(columns, trust) for kind in KINDS]
        is_sound = np.choose([KINDS.index(gap.kind) for gap in gaps], by_kind).tolist()
        has_one_answer = self.models["typed"].chances(columns, trust).tolist()
        return {
            gap: (sound, typed) if BLANK in gap.stem else (max(sound, _GLOSSARY), _GLOSSARY)
            for gap, sound, typed in zip(gaps, is_sound, has_one_answer, strict=True)
        }

    def _defines_well(self, gap: Gap) -> float:
        is_sound, has_one_answer = self._judged(gap.sentence.section)[gap]
        return is_sound * has_one_answer

    def _is_given_away(self, gap: Gap) -> bool:
        return not gap.opposites and self._echoes.of(gap.term, gap.clues) == gap.term.words

    def _with_choices(self, gap: Gap) -> Candidate | None:
        if gap.opposites:
            return _blank(gap, [gap.answer], gap.opposites, _FILLER)
        ranked = self.distractors.for_blank(gap, self.models["choice"], _PLAUSIBLE)
        if not (chosen := _first_few(ranked)):
            return None
        return _blank(
            gap, [gap.answer], list(chosen), fmean(chosen.values()) ** _LIKENESS_OF_CHOICES
        )

    def _typed(self, gap: Gap, chance: float) -> Candidate | None:
        """Accept the book's other names for the key. A stem that shows one can't be asked."""
        names: dict[str, str] = {}
        for name in (gap.answer, *gap.other_names, *self._relations.other_names[gap.term]):
            names.setdefault(name.casefold(), name)
        if gap.opposites or any(name in gap.stem.casefold() for name in names if len(name) > 3):
            return None
        if any(_are_counterparts(gap.term, other.term) for other in gap.sentence.mentions):
            return None
        return _blank(gap, list(names.values()), (), _UNLISTED * chance)

    def _meaning(self, gap: Gap, has_one_answer: float) -> Candidate | None:
        if not (meaning := self._meanings.of(gap)):
            return None
        ranked = self._meanings.wrong(gap, self.models["choice"], self._defines_well)
        if not (chosen := _first_few(ranked)):
            return None
        question = self._grammar.which_meaning.format(gap.answer)
        chance = fmean(chosen.values()) ** _LIKENESS_OF_MEANINGS
        chance *= has_one_answer**_EXACTNESS_OF_MEANING
        return Candidate(gap, question, [meaning.text], list(chosen), chance)


def _are_counterparts(one: Term, other: Term) -> bool:
    """Whether two terms differ only in their first word, so that one suggests the other."""
    rest = one.key.partition(" ")[2]
    return one is not other and bool(rest) and rest == other.key.partition(" ")[2]


def _first_few(ranked: Iterable[tuple[str, float]]) -> dict[str, float]:
    """Take the best wrong choices with their chances, or none if there are too few."""
    chosen = {
        choice: chance
        for place, (choice, chance) in enumerate(islice(ranked, _MOST_WRONG))
        if place < _FEWEST_WRONG or chance >= _WORTH_ADDING
    }
    return chosen if len(chosen) >= _FEWEST_WRONG else {}


def _blank(gap: Gap, right: Sequence[str], wrong: Sequence[str], chance: float) -> Candidate:
    if gap.stem.startswith(BLANK):
        right, wrong = list(map(capitalised, right)), list(map(capitalised, wrong))
    return Candidate(gap, gap.stem, right, wrong, chance)
