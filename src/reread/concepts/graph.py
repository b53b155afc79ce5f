"""The few prerequisites of each concept and each section that are likely enough to show.

Two logistic regressions weigh the `Evidence`. benchmarks/fit_graph.py fits them.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from reread.concepts.evidence import Evidence, Figures, Pair
from reread.concepts.mlp import MLP, as_columns, model_for
from reread.concepts.prerequisites import Prerequisites
from reread.concepts.values import ConceptMap, Weights, heaviest
from reread.content import Book

MOST_FOR_A_CONCEPT, MOST_FOR_A_SECTION = 3, 5
SENSIBLE = {"builds_on": 0.8, "needs": 0.8, "builds_on_short": 0.75, "needs_short": 0.6}
"""For each model, the probability from which a prerequisite is shown."""


def with_prerequisites(found: ConceptMap, book: Book, classifier: Prerequisites) -> ConceptMap:
    """Add what each concept builds on, and what each section needs.

    Only concepts that are introduced earlier qualify, so there can be no loop.
    """
    evidence = Evidence(found, book, classifier)
    of_concepts, of_sections = model_for(book, "builds_on"), model_for(book, "needs")
    chances = chances_of(evidence.concept_pairs(), MLP.named(of_concepts))
    bases = _shown(chances, SENSIBLE[of_concepts], MOST_FOR_A_CONCEPT)
    chances = chances_of(evidence.section_pairs(chances), MLP.named(of_sections))
    needs = _shown(chances, SENSIBLE[of_sections], MOST_FOR_A_SECTION)
    return replace(
        found,
        concepts={
            key: replace(c, builds_on=bases.get(key, ())) for key, c in found.concepts.items()
        },
        needs={section: needs.get(section, ()) for section in found.sections},
    )


def chances_of(pairs: Mapping[Pair, Figures], model: MLP) -> dict[Pair, float]:
    """Give the probability that a teacher would find each pair sensible."""
    chances = model.chances(as_columns(list(pairs.values())))
    return dict(zip(pairs, chances.tolist(), strict=True))


def _shown(chances: Mapping[Pair, float], bar: float, most: int) -> dict[str, Weights]:
    likely: dict[str, dict[str, float]] = defaultdict(dict)
    for (name, basis), chance in chances.items():
        if chance >= bar:
            likely[name][basis] = chance
    return {name: heaviest(weights, most) for name, weights in likely.items()}
