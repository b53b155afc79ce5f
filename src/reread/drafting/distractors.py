"""Choose wrong answers: terms of the key's kind and form, taught nearby, that aren't also right."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby

import numpy as np

from reread.concepts.mlp import Columns
from reread.content import Book
from reread.drafting.echoes import Echoes
from reread.drafting.forms import Forms
from reread.drafting.gaps import Gap
from reread.drafting.likeness import REAL_TERM, Likeness
from reread.drafting.models import Logistic
from reread.drafting.relations import Relations
from reread.drafting.statements import BLANK
from reread.drafting.vocabulary import Term, Vocabulary

_NEARBY, _POOL = 12, 600  # the most sections that lend each other terms, and the most terms
_TRIED = 100
_UNDEFINED_TERM = 0.12  # the least chance of being a key term, for one that no sentence defines
_ALSO_TRUE = 0.6  # a share of the stem's clues, by their idf


class Distractors:
    """The terms of one book that can serve as wrong choices."""

    def __init__(
        self, vocabulary: Vocabulary, relations: Relations, echoes: Echoes, gaps: Sequence[Gap]
    ) -> None:
        self._vocabulary, self._relations, self._echoes = vocabulary, relations, echoes
        self._forms = Forms(vocabulary)
        self._likeness = Likeness(vocabulary, relations, gaps)
        terms = self._likeness.terms
        self._nearby = _neighbourhoods(vocabulary.book)
        self._used: list[set[int]] = [set() for _ in self._nearby]
        self._asked: list[set[int]] = [set() for _ in self._nearby]
        for row, term in enumerate(terms):
            for sentence in term.sentences:
                self._used[sentence.section].add(row)
        for gap in gaps:
            self._asked[gap.sentence.section].add(self._likeness.rows[gap.term])
        self._defined = {(gap.term, gap.sentence.section) for gap in gaps if gap.defines}
        self._alike: dict[tuple[Term, int], list[tuple[Term, float]]] = {}
        self._best = np.array([term.best for term in terms])
        self._frequency = np.log([len(term.sentences) for term in terms])
        self._is_phrase = np.array([" " in term.key for term in terms], bool)
        self._among = lru_cache(maxsize=1)(self._compare)
        self._in_section = lru_cache(maxsize=1)(self._standing)

    def features(self, gap: Gap) -> tuple[list[Term], Columns]:
        """Return the terms that are taught near a gap, and how each stands to its key."""
        section, key = gap.sentence.section, self._likeness.rows[gap.term]
        keys, pool, likeness = self._among(self._nearby[section])
        terms, standing = self._in_section(section)
        columns = {name: table[keys[key]] for name, table in likeness.items()} | standing
        commoner = self._frequency[pool] - self._frequency[key]
        rarest = np.minimum(self._frequency[pool], self._frequency[key])
        same_head = columns["same head"]
        return terms, columns | {
            "commoner": np.maximum(commoner, 0),
            "rarer": np.maximum(-commoner, 0),
            "less of a term": np.abs(self._best[pool] ** 0.5 - self._best[key] ** 0.5),
            "commoner with same head": np.maximum(commoner, 0) * same_head,
            "same head's contexts": columns["same head's contexts"] * (1 - same_head),
            "same neighbours, both common": columns["same neighbours"] * rarest,
            "same ending, one word": columns["same ending"] * ~self._is_phrase[pool],
        }

    def alike(self, gap: Gap, model: Logistic) -> Iterator[tuple[Term, float]]:
        """Yield the terms that are most like a gap's key, each with its chance of being so."""
        place = (gap.term, gap.sentence.section)
        if place not in self._alike:
            terms, columns = self.features(gap)
            chances = model.chances(columns)
            rows = np.argsort(-chances, kind="stable")[:_TRIED].tolist()
            self._alike[place] = [(terms[row], float(chances[row])) for row in rows]
        return iter(self._alike[place])

    def for_blank(self, gap: Gap, model: Logistic, least: float) -> Iterator[tuple[str, float]]:
        """Spell the likest terms that fit the blank and aren't right, each with its chance."""
        form = self._forms.of(gap.term, gap.answer)
        opens = gap.stem.startswith(BLANK)
        hinted = self._echoes.of(gap.term, gap.clues)
        chosen = [gap.term]
        for term, chance in self.alike(gap, model):
            if chance < least:
                return
            spelling = self._forms.fitting(term, form, gap.article, opens)
            if not spelling or any(self._relations.overlap(term, other) for other in chosen):
                continue
            if self._is_kin(term, gap.term) or self._is_no_term(term, spelling):
                continue
            # A key that shares a word with the stem must not stand out by that.
            hides_key = hinted <= self._echoes.of(term, gap.clues) != term.words
            if hides_key and not self._may_be_right(term, gap):
                chosen.append(term)
                yield spelling, chance

    def _compare(self, sections: range) -> tuple[dict[int, int], list[int], Columns]:
        """Compare each term that these sections could ask for with each that they teach."""
        keys = sorted(set().union(*(self._asked[section] for section in sections)))
        used = sorted(set().union(*(self._used[section] for section in sections)))
        real = [r for r in used if self._best[r] >= REAL_TERM or self._likeness.is_defined[r]]
        pool = sorted(real, key=lambda row: -self._best[row])[:_POOL]
        places = {row: place for place, row in enumerate(keys)}
        return places, pool, self._likeness.between(keys, pool)

    def _standing(self, section: int) -> tuple[list[Term], Columns]:
        """Tell what each nearby term is to one section, whatever the key."""
        _, pool, _ = self._among(self._nearby[section])
        terms = [self._likeness.terms[row] for row in pool]
        return terms, {
            "used here": np.array([row in self._used[section] for row in pool], float),
            "key term here": np.sqrt([term.chances.get(section, 0) for term in terms]),
            "key term": np.sqrt(self._best[pool]),
            "defined": self._likeness.is_defined[pool],
            "frequency": self._frequency[pool],
            "begins with a verb": np.array(list(map(self._vocabulary.begins_with_verb, terms))),
            "everywhere": np.array([self._vocabulary.is_commonplace(t.key) for t in terms]),
            "phrase": self._is_phrase[pool],
        }

    def _is_kin(self, term: Term, key: Term) -> bool:
        return self._relations.may_include(term, key) or self._relations.may_include(key, term)

    def _is_no_term(self, term: Term, spelling: str) -> bool:
        """Whether a phrase is a symbol, a clause, or neither defined nor likely to be key."""
        is_defined = self._likeness.is_defined[self._likeness.rows[term]]
        has_verb = " " in spelling and not self._vocabulary.verbs.isdisjoint(spelling.split())
        return len(spelling) < 3 or has_verb or (term.best < _UNDEFINED_TERM and not is_defined)

    def _may_be_right(self, term: Term, gap: Gap) -> bool:
        """Whether some other sentence says of this term much of what the stem says of the key."""
        if (
            term in self._relations.siblings[gap.term]
            or (term, gap.sentence.section) in self._defined
        ):
            return False  # the book tells the two apart, often in parallel words
        others = (sentence for sentence in term.sentences if not gap.term.words <= sentence.words)
        return self._vocabulary.best_overlap(gap.clues, others) > _ALSO_TRUE


def _neighbourhoods(book: Book) -> list[range]:
    """Return for each section its chapter's sections, or an even part of them if they are many."""
    nearby: list[range] = []
    for _, sections in groupby(book.sections, key=lambda section: section.chapter):
        places = len(nearby) + np.arange(len(list(sections)))
        for part in np.array_split(places, -(-len(places) // _NEARBY)):
            nearby += [range(part[0], part[-1] + 1)] * len(part)
    return nearby
