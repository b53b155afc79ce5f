"""Measure, from the book alone, in how many ways two terms are of one kind.

The signals are those of Mitkov and Ha (2003) and Agarwal and Mannem (2011): a shared head, ending
or genus, a place in one list, and similar contexts.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence

import numpy as np

from reread.arrays import Floats
from reread.concepts.mlp import Columns
from reread.concepts.stream import TokenStream
from reread.drafting.forms import head
from reread.drafting.gaps import Gap
from reread.drafting.relations import Relations
from reread.drafting.vectors import cosines, normalised, unit_vectors
from reread.drafting.vocabulary import Term, Vocabulary
from reread.sparse import Sparse

_Traits = Callable[[Term], Iterable[Hashable]]
_BY_RARITY = ("neighbours", "definition")
REAL_TERM = 0.05
"""The least chance of being a key term for a wrong choice that no sentence defines."""
_OFFSETS = (-2, -1, 1, 2)
_CONTEXT_WORDS = 600  # the commonest, which show a word's kind more than its topic


class Likeness:
    """Each term as one unit vector for each way in which terms can be alike."""

    def __init__(self, vocabulary: Vocabulary, relations: Relations, gaps: Sequence[Gap]) -> None:
        asked = {gap.term for gap in gaps}
        self.terms = [
            t for t in vocabulary.terms.values() if t in asked or (t.uses and t.best >= REAL_TERM)
        ]
        self.rows = {term: row for row, term in enumerate(self.terms)}
        definitions: defaultdict[Term, list[Gap]] = defaultdict(list)
        for gap in gaps:
            if gap.defines:
                definitions[gap.term].append(gap)
        self.is_defined = np.array([term in definitions for term in self.terms], bool)
        traits: dict[str, _Traits] = {
            "head": lambda term: [head(term.key)],
            "first word": lambda term: term.key.split()[:-1][:1],
            "ending": lambda term: [_noun(term)[-3:]],
            "long ending": lambda term: [_noun(term)[-5:]],
            "length": lambda term: [min(len(term.words), 3)],
            "genus": lambda term: sorted(relations.genera[term]),
            "genus or head": lambda term: sorted({head(term.key), *relations.genera[term]}),
            "articles": lambda term: [(article, name[-1] == "s") for name, article in term.uses],
            "neighbours": lambda term: term.neighbours.elements(),
            "siblings": lambda term: [other.key for other in relations.siblings[term]],
            "broader terms": lambda term: sorted(other.key for other in relations.nested[term]),
            "passages": lambda term: [sentence.passage.id for sentence in term.sentences],
            "sections": lambda term: term.chances.keys(),
            "definition": lambda term: [c for gap in definitions[term] for c in sorted(gap.clues)],
        }
        self._vectors = {
            name: unit_vectors([[*of(term)] for term in self.terms], by_rarity=name in _BY_RARITY)
            for name, of in traits.items()
        }
        self._vectors["head's contexts"] = _contexts(vocabulary.stream, self.terms)
        self._listed = _listed(self.rows, relations)

    def between(self, keys: Sequence[int], others: Sequence[int]) -> Columns:
        """Return each kind of likeness, with a row for each key and a column for each other."""
        columns = {
            f"same {name}": cosines(vectors[keys], vectors[others])
            for name, vectors in self._vectors.items()
        }
        listed: Floats = self._listed[keys].toarray()[:, others]
        return columns | {"listed together": listed > 0, "times listed together": np.log1p(listed)}


def _noun(term: Term) -> str:
    spelling, _ = max(term.uses, key=term.uses.__getitem__)
    return head(spelling).removesuffix("s")


def _listed(rows: Mapping[Term, int], relations: Relations) -> Sparse:
    pairs = [
        (row, rows[t])
        for term, row in rows.items()
        for t in relations.siblings[term].elements()
        if t in rows
    ]
    ones, others = np.array(pairs, int).reshape(-1, 2).T
    return Sparse.of(1, ones, others, (len(rows), len(rows)))


def _contexts(stream: TokenStream, terms: Sequence[Term]) -> Sparse:
    """Describe each term's head word by the common words around it, as positive PMI."""
    numbers = {key.rpartition(" ")[2]: number for number, key in enumerate(stream.keys)}
    numbers |= {key: number for number, key in enumerate(stream.keys)}
    heads = [numbers.get(head(term.key), 0) for term in terms]
    counts = np.bincount(stream.word, minlength=len(stream.keys))
    common = np.argsort(-counts, kind="stable")[:_CONTEXT_WORDS]
    rank = np.full(len(counts), -1)
    rank[common] = np.arange(len(common))
    places = np.flatnonzero(np.isin(stream.word, heads) & (stream.word > 0))
    around = rank[stream.word[places[:, None] + _OFFSETS]]
    place, offset = np.nonzero(around >= 0)
    columns = around[place, offset] * len(_OFFSETS) + offset
    shape = (len(counts), len(common) * len(_OFFSETS))
    pairs = Sparse.of(1, stream.word[places[place]], columns, shape)
    context = common[pairs.indices // len(_OFFSETS)]
    expected = counts[pairs.rows] * counts[context] / len(stream.word)
    pmi = np.maximum(np.log((pairs.data + 1) / (expected + 1)), 0)
    return normalised(pairs.with_data(pmi))[heads]
