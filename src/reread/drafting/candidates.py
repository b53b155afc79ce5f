"""Give each gap the forms in which it can be asked, each with its chance of being usable."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import islice
from statistics import fmean
from typing import NamedTuple

import numpy as np

from reread.concepts.mlp import Columns
from reread.content import Book
from reread.drafting.contrasts import find_contrasts
from reread.drafting.distractors import Distractors
from reread.drafting.echoes import Echoes
from reread.drafting.features import GapFeatures
from reread.drafting.forms import head
from reread.drafting.gaps import KINDS, Gap, find_gaps
from reread.drafting.meanings import Meanings
from reread.drafting.models import Logistic
from reread.drafting.relations import Relations
from reread.drafting.statements import BLANK, capitalised
from reread.drafting.vocabulary import Term, Vocabulary

FORMS = ("term choice", "typed term", "meaning choice", "relation choice")

_FEWEST_WRONG, _MOST_WRONG = 2, 3
_PLAUSIBLE, _WORTH_ADDING = 0.3, 0.6
"""The least chance of being like the key for a wrong choice, and for one that isn't needed."""
_TRIED, _SOUND, _POOR = 12, 0.6, 0.15
"""A section's best stems are tried unless they are poor, and so are all that are sound."""
_GLOSSARY = 0.9  # the authors vouch for their glossary, so this stands for both of a stem's chances


class Candidate(NamedTuple):
    """A question with its right answers, the key first, and its wrong choices if it has any."""

    gap: Gap
    form: str
    question: str
    right: Sequence[str]
    wrong: Mapping[str, float]
    """Each with its chance of being like the key."""
    chance: float = 0
    """How likely the question is to be usable as it stands."""

    @property
    def asks_meaning(self) -> bool:
        return self.form == "meaning choice"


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

    def of(self, section: int) -> list[Candidate]:
        """Return a section's questions, each with its chance."""
        found, columns = self.described(section)
        if not found:
            return []
        trust = self.features.trust(section)
        chances = {form: self.models[form].chances(columns, trust) for form in FORMS}
        return [one._replace(chance=float(chances[one.form][row])) for row, one in enumerate(found)]

    def described(self, section: int) -> tuple[list[Candidate], Columns]:
        """Return a section's best stems in all their forms, and the features of each question."""
        if not (gaps := self.gaps[section]):
            return [], {}
        stems = self._judged(section)
        is_sound = np.where(stems["echoed"] < 1 + stems["relation"], stems["sound"], 0)
        best = np.argsort(-is_sound, kind="stable").tolist()
        tried = [
            row
            for place, row in enumerate(best)
            if is_sound[row] >= (_POOR if place < _TRIED else _SOUND)
        ]
        forms = [(row, form) for row in tried for form in self._forms(gaps[row])]
        rows, found = [row for row, _ in forms], [form for _, form in forms]
        likeness = [list(form.wrong.values()) or [0.5] for form in found]
        return found, {name: column[rows] for name, column in stems.items()} | {
            "least likeness": np.array([min(chances) for chances in likeness]),
            "likeness": np.array([fmean(chances) for chances in likeness]),
            "all choices": np.array([len(form.wrong) == _MOST_WRONG for form in found]),
        }

    def _judge(self, section: int) -> Columns:
        """Return each gap's features, with its chances of being sound and of having one answer."""
        gaps = self.gaps[section]
        columns, trust = self.features.of(gaps), self.features.trust(section)
        by_kind = [self.models[kind].chances(columns, trust) for kind in KINDS]
        is_sound = np.choose([KINDS.index(gap.kind) for gap in gaps], by_kind)
        is_exact = self.models["typed"].chances(columns, trust)
        in_glossary = np.array([BLANK not in gap.stem for gap in gaps])
        if in_glossary.any():  # an entry is no sentence, so most features say nothing of it
            for name, mean in self.models["definition"].means.items():
                columns[name][in_glossary] = columns[name][in_glossary] if "echo" in name else mean
            columns["relation"][in_glossary] = 0
            is_sound[in_glossary], is_exact[in_glossary] = _GLOSSARY, _GLOSSARY
        return columns | {"sound": is_sound, "exact": is_exact}

    def _defines_well(self, gap: Gap) -> float:
        section = gap.sentence.section
        stems, row = self._judged(section), self.gaps[section].index(gap)
        return float(stems["sound"][row] * stems["exact"][row])

    def _forms(self, gap: Gap) -> Iterator[Candidate]:
        if gap.opposites:
            yield _blank(gap, "relation choice", [gap.answer], dict.fromkeys(gap.opposites, 0.5))
            return
        model = self.models["choice"]
        if wrong := _first_few(self.distractors.for_blank(gap, model, _PLAUSIBLE)):
            yield _blank(gap, "term choice", [gap.answer], wrong)
        if names := self._typed_names(gap):
            yield _blank(gap, "typed term", names, {})
        meaning = self._meanings.of(gap)
        if meaning and (wrong := _first_few(self._meanings.wrong(gap, model, self._defines_well))):
            question = self._grammar.which_meaning.format(gap.answer)
            yield Candidate(gap, "meaning choice", question, [meaning.text], wrong)

    def _typed_names(self, gap: Gap) -> list[str]:
        """Return the key and the book's other names for it, unless the stem suggests one."""
        names: dict[str, str] = {}
        for name in (gap.answer, *gap.other_names, *self._relations.other_names[gap.term]):
            names.setdefault(name.casefold(), name)
        if any(name in gap.stem.casefold() for name in names if len(name) > 3):
            return []
        if self._echoes.of(gap.term, gap.clues) - {head(gap.term.key)}:
            return []
        if any(_are_counterparts(gap.term, other.term) for other in gap.sentence.mentions):
            return []
        return list(names.values())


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


def _blank(gap: Gap, form: str, right: Sequence[str], wrong: Mapping[str, float]) -> Candidate:
    if gap.stem.startswith(BLANK):
        right = [capitalised(name) for name in right]
        wrong = {capitalised(choice): chance for choice, chance in wrong.items()}
    return Candidate(gap, form, gap.stem, right, wrong)
