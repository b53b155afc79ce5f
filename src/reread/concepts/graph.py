"""The few direct prerequisites of each concept and each section."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain, combinations, pairwise
from math import hypot, log, log1p, tanh

import numpy as np

from reread.concepts.prerequisites import Prerequisites
from reread.concepts.questions import Spotter
from reread.concepts.values import ConceptMap, Weights, heaviest
from reread.content import Book

MOST_FOR_A_CONCEPT, MOST_FOR_A_SECTION = 3, 5
# What a mention is worth, against one in the sentence that introduces the concept:
_SAME_PASSAGE, _NEXT_PASSAGE, _SIBLING = 0.6, 0.35, 0.25
_FAINT = 0.2
_NAMED_ONCE = 0.65
_RELATED = 0.2  # the cosine from which two sections surely use a word in one sense

Bases = Mapping[str, Mapping[str, float]]
"""For each concept in book order, how strongly it rests on earlier ones."""


def with_prerequisites(found: ConceptMap, book: Book, classifier: Prerequisites) -> ConceptMap:
    """A concept builds on those that its introduction uses, and that the model finds more basic.

    Only concepts that are introduced earlier qualify, so there can be no loop.
    """
    spotter = Spotter(found)
    named = {passage.id: spotter.by_sentence(passage.text) for passage in book.passages}
    bases = _bases(found, book, classifier, named)
    direct = _direct(bases)
    return replace(
        found,
        concepts={key: replace(c, builds_on=direct[key]) for key, c in found.concepts.items()},
        needs=dict(_needs(found, book, named, bases)),
    )


def _bases(
    found: ConceptMap, book: Book, classifier: Prerequisites, named: Mapping[str, list[list[str]]]
) -> Bases:
    following = {a.id: b.id for s in book.sections for a, b in pairwise(s.passages)}
    order = {key: position for position, key in enumerate(found.concepts)}
    usages = {
        key: usage for key, c in found.concepts.items() if (usage := classifier.usage(c.name))
    }
    pairs: dict[tuple[str, str], float] = {}
    for key in usages:
        passage = found.concepts[key].passage
        near = dict.fromkeys(chain(*named.get(following.get(passage, ""), [])), _NEXT_PASSAGE)
        # Terms that one passage introduces in turn are mostly siblings.
        for other in chain(*named[passage]):
            near[other] = _SIBLING if found.concepts[other].passage == passage else _SAME_PASSAGE
        defining = [sentence for sentence in named[passage] if key in sentence][:2]
        near |= dict.fromkeys(chain(*defining, _parts(key)), 1.0)
        pairs |= {(key, k): near[k] for k in near if k in usages and order[k] < order[key]}
    chances = classifier.chances((usages[key], usages[basis]) for key, basis in pairs)
    bases: dict[str, dict[str, float]] = {key: {} for key in order}
    for ((key, basis), nearness), chance in zip(pairs.items(), chances.tolist(), strict=True):
        # What the whole book rests on, such as "time", is poor advice for any one concept.
        mine, theirs = usages[key].counts, usages[basis].counts
        bhattacharyya = float(np.sqrt(mine * theirs / (mine.sum() * theirs.sum())).sum())
        if (strength := chance * nearness * bhattacharyya**0.3) >= _FAINT:
            bases[key][basis] = strength
    return bases


def _parts(key: str) -> list[str]:
    """The shorter phrases in one: "kinetic energy" in "rotational kinetic energy"."""
    words = key.split()
    return [" ".join(words[a:b]) for a, b in combinations(range(len(words) + 1), 2)]


def _direct(bases: Bases) -> dict[str, Weights]:
    """The strongest few of each, without those that a stronger one already builds on."""
    direct: dict[str, Weights] = {}
    for key, strengths in bases.items():
        kept, implied = [], set[str]()
        for basis in heaviest(strengths, 2 * MOST_FOR_A_CONCEPT):
            if basis.key not in implied:
                kept.append(basis)
                implied.update(item.key for item in direct[basis.key])
        direct[key] = tuple(kept[:MOST_FOR_A_CONCEPT])
    return direct


def _needs(
    found: ConceptMap, book: Book, named: Mapping[str, list[list[str]]], bases: Bases
) -> Iterator[tuple[str, Weights]]:
    """A section needs the earlier concepts that its own rest on, and that it uses most.

    One mention may be in passing. A single word, such as "range" or "theory", may have another
    sense here, if the section that teaches it is about other things. Both count for less.
    """
    uses: dict[str, Counter[str]] = {section.id: Counter() for section in book.sections}
    for section in book.sections:
        for passage in section.passages:
            uses[section.id].update(chain(*named[passage.id]))
    document_frequency = Counter(key for counts in uses.values() for key in counts)
    tfidf_vectors = {
        name: {
            key: log1p(n) * log((len(uses) + 1) / document_frequency[key])
            for key, n in counts.items()
        }
        for name, counts in uses.items()
    }
    earlier: set[str] = set()
    for name, counts in uses.items():
        own = dict(found.sections[name])
        scores, half = {}, 1 + counts.total() / 100
        for key, count in counts.items():
            if (home := found.concepts[key].section) not in earlier:
                continue
            support = sum(weight * bases[mine].get(key, 0) for mine, weight in own.items())
            specificity = 1 - document_frequency[key] / (len(uses) + 1)
            used = count / (count + half)
            score = specificity * (0.5 * used + 0.5 * used**0.5 * tanh(2 * support))
            if score >= _FAINT:
                related = (
                    1 if " " in key else _related(tfidf_vectors[name], tfidf_vectors[home], key)
                )
                scores[key] = score * (1 + related) / 2 * (_NAMED_ONCE if count == 1 else 1)
        yield name, heaviest(scores, MOST_FOR_A_SECTION)
        earlier.add(name)


def _related(one: Mapping[str, float], other: Mapping[str, float], without: str) -> float:
    """From 0 to 1, by two sections' uses of all other concepts."""
    one, other = ({**uses, without: 0} for uses in (one, other))
    shared = sum(weight * other.get(key, 0) for key, weight in one.items())
    return min(shared / (hypot(*one.values()) * hypot(*other.values()) or 1) / _RELATED, 1)
