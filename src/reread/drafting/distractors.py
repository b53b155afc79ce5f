"""Choose wrong answers: terms of the key's kind and form, taught nearby, that aren't also right.

Likeness is judged from the book alone, by the signals of Mitkov and Ha (2003) and Agarwal and
Mannem (2011): a shared head or ending, a shared genus, a place in one list, and similar contexts.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import log

import numpy as np
from scipy import sparse

from reread.concepts.stream import Floats
from reread.drafting.forms import Forms, head
from reread.drafting.gaps import DEFINITION, Gap
from reread.drafting.relations import Relations, same_family
from reread.drafting.statements import BLANK
from reread.drafting.vocabulary import Term, Vocabulary

MOST = 3

_REAL_TERM, _DEFINED_TERM = 0.25, 0.04  # the least chance of being a key term
_TRIED = 80
_LEAST_LIKENESS = 0.85
_ALSO_TRUE, _ALSO_TRUE_OF_KEY_SENTENCE = 0.6, 0.45  # shares of the stem's clues, by their idf
_ENDING = 3


class Distractors:
    """The terms of one book that can serve as wrong choices."""

    def __init__(self, vocabulary: Vocabulary, gaps: Sequence[Gap]) -> None:
        self.relations = Relations(vocabulary, gaps)
        self._forms = Forms(vocabulary)
        self._compounds = vocabulary.language != "en"
        defined = {gap.term for gap in gaps if gap.strength >= DEFINITION}
        self._terms = [
            term
            for term in vocabulary.terms.values()
            if term.uses
            and term.best >= (_DEFINED_TERM if term in defined else _REAL_TERM)
            and (term in defined or not _is_activity(term))
        ]
        self._rows = {term: row for row, term in enumerate(self._terms)}
        self._chances = np.array([term.best for term in self._terms])
        self._homes = np.array(
            [max(t.chances, key=t.chances.__getitem__) for t in self._terms], int
        )
        chapters = [section.chapter for section in vocabulary.book.sections]
        self._chapters = np.array([chapters.index(chapter) for chapter in chapters])
        self._sharing: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        for row, term in enumerate(self._terms):
            for trait in self._traits(term):
                self._sharing[trait].append(row)
        self._contexts = _Contexts(self._terms)
        self._vocabulary = vocabulary

    def echoed(self, term: Term, gap: Gap) -> set[str]:
        """Return the words of a term that the stem has too, in any form."""
        return {
            word
            for word in term.key.split()
            if word != "of" and any(self._echoes(word, clue) for clue in gap.clues)
        }

    def _echoes(self, word: str, clue: str) -> bool:
        shorter, longer = sorted((word, clue), key=len)
        is_part = len(shorter) >= (4 if self._compounds else 6) and shorter in longer
        return is_part or (word[0] == clue[0] and same_family(word, clue))

    def for_gap(self, gap: Gap) -> list[str]:
        """Return up to `MOST` wrong choices, the most plausible first."""
        if not self._terms:
            return []
        form = self._forms.of(gap.term, gap.answer)
        opens = gap.stem.startswith(BLANK)
        hinted = self.echoed(gap.term, gap)
        likeness = self._likeness(gap)
        chosen: dict[Term, str] = {}
        for row in np.argsort(-likeness, kind="stable")[:_TRIED].tolist():
            if likeness[row] < _LEAST_LIKENESS or len(chosen) == MOST:
                break
            term = self._terms[row]
            spelling = self._forms.fitting(term, form, gap.article, opens)
            if not spelling or any(self.relations.overlap(term, t) for t in (gap.term, *chosen)):
                continue
            if self.relations.seems_broader(term, gap.term):
                continue
            echoed = self.echoed(term, gap)
            # A key that shares a word with the stem must not stand out by that.
            hides_key = hinted <= echoed or len(chosen) == MOST - 1 or bool(echoed)
            is_in_stem = echoed == set(term.key.split()) - {"of"}
            if hides_key and not is_in_stem and not self._may_be_right(term, gap):
                chosen[term] = spelling
        return list(chosen.values())

    def _traits(self, term: Term) -> Iterable[tuple[str, str]]:
        noun = head(term.key)
        usual = head(max(term.uses, key=term.uses.__getitem__)[0]) if term.uses else noun
        yield "head", noun[-5:] if self._compounds else noun
        yield "ending", usual.removesuffix("s")[-_ENDING:]
        yield "size", str(min(term.key.count(" "), 2))
        for word in term.key.split()[:-1]:
            if word != "of":
                yield "modifier", word
        for genus in sorted(self.relations.genera[term] | {noun}):
            yield "genus", genus

    def _likeness(self, gap: Gap) -> Floats:
        """Score every term as a wrong choice for a gap."""
        weights = {"head": 0.5, "ending": 0.35, "size": 0.2, "modifier": 0.15, "genus": 0.55}
        shared = {kind: np.zeros(len(self._terms)) for kind in weights}
        for kind, value in self._traits(gap.term):
            shared[kind][self._sharing.get((kind, value), [])] = weights[kind]
        score: Floats = np.sum(list(shared.values()), axis=0)
        score[[self._rows[t] for t in self.relations.siblings[gap.term] if t in self._rows]] += 0.7
        score += 1.2 * self._contexts.similarity(gap.term) + 0.35 * self._chances
        distance = np.abs(self._homes - gap.section)
        in_chapter = self._chapters[self._homes] == self._chapters[gap.section]
        score += 0.6 / (1 + distance) ** 0.5 + 0.25 * in_chapter - 0.12 * np.log1p(distance)
        return score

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
