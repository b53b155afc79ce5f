"""Choose wrong answers: terms of the key's kind and form, taught nearby, that aren't also right.

Likeness is judged from the book alone, by the signals of Mitkov and Ha (2003) and Agarwal and
Mannem (2011): a shared head or ending, a shared genus, and a place in one list. Similar
contexts only rank the terms that pass.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import log

import numpy as np
from scipy import sparse

from reread.concepts.stream import Floats
from reread.drafting.echoes import Echoes
from reread.drafting.forms import Forms, head
from reread.drafting.gaps import DEFINITION, Gap
from reread.drafting.relations import Relations
from reread.drafting.statements import BLANK
from reread.drafting.vocabulary import Term, Vocabulary

MOST = 3

_REAL_TERM, _DEFINED_TERM = 0.3, 0.1  # the least chance of being a key term
_TRIED = 25
_SAME_KIND = 2.5
"""The least kinship of a wrong choice. No single sign reaches it."""
_SIGNS = {"head": 2, "genus": 1.5, "ending": 1, "long ending": 0.5}
_LISTED_TOGETHER, _DEFINED_HERE, _USED_HERE, _OTHER_SHAPE = 2, 0.5, 0.5, 1
_ALSO_TRUE, _ALSO_TRUE_OF_KEY_SENTENCE = 0.6, 0.45  # shares of the stem's clues, by their idf
_ENDING, _LONG_ENDING = 3, 5


class Distractors:
    """The terms of one book that can serve as wrong choices."""

    def __init__(self, vocabulary: Vocabulary, gaps: Sequence[Gap]) -> None:
        self.relations = Relations(vocabulary, gaps)
        self._forms = Forms(vocabulary)
        self._is_english = vocabulary.language == "en"  # elsewhere a compound's end is its head
        self.echoes = Echoes(vocabulary)
        defined = {gap.term for gap in gaps if gap.strength >= DEFINITION}
        self._terms = [
            term
            for term in vocabulary.terms.values()
            if term.uses
            and term.best >= (_DEFINED_TERM if term in defined else _REAL_TERM)
            and not vocabulary.is_commonplace(term.key)
            and (term in defined or not _is_activity(term))
        ]
        self._rows = {term: row for row, term in enumerate(self._terms)}
        self._chances = np.array([term.best for term in self._terms])
        self._is_phrase = np.array([" " in term.key for term in self._terms], bool)
        chapters = [section.chapter for section in vocabulary.book.sections]
        self._chapters = np.array([chapters.index(chapter) for chapter in chapters])
        self._used = np.zeros((len(chapters), len(self._terms)), bool)
        self._defined = np.zeros_like(self._used)
        self._sharing: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        for row, term in enumerate(self._terms):
            self._used[[sentence.section for sentence in term.sentences], row] = True
            for trait in self._traits(term):
                self._sharing[trait].append(row)
        for gap in gaps:
            if gap.strength >= DEFINITION and gap.term in self._rows:
                self._defined[gap.section, self._rows[gap.term]] = True
        self._contexts = _Contexts(self._terms)
        self._vocabulary = vocabulary

    def for_gap(self, gap: Gap) -> list[str]:
        """Return up to `MOST` wrong choices, the most plausible first."""
        if not self._terms:
            return []
        form = self._forms.of(gap.term, gap.answer)
        opens = gap.stem.startswith(BLANK)
        hinted = self.echoes.of(gap.term, gap.clues)
        kinship = self._kinship(gap)
        rank = kinship + 2 * self._contexts.similarity(gap.term) + self._chances
        rows = np.flatnonzero(kinship >= _SAME_KIND)
        chosen: dict[Term, str] = {}
        for row in rows[np.argsort(-rank[rows], kind="stable")][:_TRIED].tolist():
            if len(chosen) == MOST:
                break
            term = self._terms[row]
            spelling = self._forms.fitting(term, form, gap.article, opens)
            if not spelling or any(self.relations.overlap(term, t) for t in (gap.term, *chosen)):
                continue
            if self.relations.seems_broader(term, gap.term):
                continue
            echoed = self.echoes.of(term, gap.clues)
            # A key that shares a word with the stem must not stand out by that.
            hides_key = hinted <= echoed
            is_in_stem = echoed == set(term.key.split()) - {"of"}
            if hides_key and not is_in_stem and not self._may_be_right(term, gap):
                chosen[term] = spelling
        return list(chosen.values())

    def _traits(self, term: Term) -> Iterable[tuple[str, str]]:
        noun = head(term.key)
        if " " in term.key:
            yield "head", noun
        elif term.uses:
            usual = max(term.uses, key=term.uses.__getitem__)[0]
            singular = usual.removesuffix("s")
            yield "ending", singular[-_ENDING:]
            yield "long ending" if self._is_english else "head", singular[-_LONG_ENDING:]
        for genus in sorted(self.relations.genera[term]):
            yield "genus", genus

    def _kinship(self, gap: Gap) -> Floats:
        """Add up, for every term, the signs that it is of the key's kind and taught with it."""
        shared = {kind: np.zeros(len(self._terms)) for kind in _SIGNS}
        for kind, value in self._traits(gap.term):
            shared[kind][self._sharing.get((kind, value), [])] = _SIGNS[kind]
        score: Floats = np.sum(list(shared.values()), axis=0)
        siblings = self.relations.siblings[gap.term]
        score[[self._rows[term] for term in siblings if term in self._rows]] += _LISTED_TOGETHER
        score -= _OTHER_SHAPE * (self._is_phrase != (" " in gap.term.key))
        chapter = self._chapters == self._chapters[gap.section]
        score += _USED_HERE * self._used[gap.section]
        score += _DEFINED_HERE * self._defined[gap.section]
        score += _DEFINED_HERE * self._defined[chapter].any(axis=0)
        return np.where(self._used[chapter].any(axis=0), score, 0)

    def _may_be_right(self, term: Term, gap: Gap) -> bool:
        """Whether some other sentence says of this term much of what the stem says of the key."""
        own = set(gap.term.key.split()) - {"of"}
        others = (sentence for sentence in term.sentences if not own <= sentence.words)
        share = _ALSO_TRUE if gap.strength >= DEFINITION else _ALSO_TRUE_OF_KEY_SENTENCE
        return self._vocabulary.best_overlap(gap.clues, others) > share


def _is_activity(term: Term) -> bool:
    """Whether a phrase is a verb with its object, as headings such as "Measuring Time" are."""
    return " " in term.key and term.key.split()[0].endswith("ing") and len(term.sentences) < 5


class _Contexts:
    """The words on either side of each term, as tf-idf vectors."""

    def __init__(self, terms: Sequence[Term]) -> None:
        counts = Counter(word for term in terms for word in term.neighbours)
        self._columns = {word: column for column, word in enumerate(counts)}
        self._idf = {word: log((len(terms) + 1) / count) for word, count in counts.items()}
        vectors = [self._vector(term) for term in terms]
        values = [value for vector in vectors for value in vector.values()]
        columns = [column for vector in vectors for column in vector]
        starts = np.cumsum([0, *map(len, vectors)])
        self._matrix = sparse.csr_array((values, columns, starts), (len(terms), len(counts)))

    def _vector(self, term: Term) -> dict[int, float]:
        weights = {
            self._columns[word]: log(1 + count) * self._idf[word]
            for word, count in term.neighbours.items()
            if word in self._columns
        }
        length = sum(weight**2 for weight in weights.values()) ** 0.5 + 2  # rare terms say little
        return {column: weight / length for column, weight in weights.items()}

    def similarity(self, term: Term) -> Floats:
        """Return the cosine between a term's contexts and those of every term."""
        vector, dense = self._vector(term), np.zeros(len(self._columns))
        dense[list(vector)] = list(vector.values())
        return np.asarray(self._matrix @ dense)
