"""A book's concepts, as frozen values that survive plain JSON."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple, Self

VERSION = 2
"""Raise it when the same book would give other keys, weights or prerequisites."""


class Weighted(NamedTuple):
    """A concept's key or a topic's id, with a weight from 0 to 1."""

    key: str
    weight: float


Weights = tuple[Weighted, ...]
"""Heaviest first."""


@dataclass(frozen=True, slots=True)
class Concept:
    """Something that a book teaches, with the ids of the section and passage that introduce it.

    `key` is the same for all inflected forms, and is not for showing: `name` is. `builds_on`
    holds its direct prerequisites, which are always introduced before it.
    """

    key: str
    name: str
    section: str
    passage: str
    builds_on: Weights = ()


@dataclass(frozen=True, slots=True)
class ConceptMap:
    """The concepts of one book."""

    language: str
    concepts: Mapping[str, Concept] = field(repr=False)
    """By key, in the order in which the book introduces them."""
    sections: Mapping[str, Weights] = field(repr=False)
    """For each section's id, its key concepts. A weight is the chance of being a key term."""
    needs: Mapping[str, Weights] = field(repr=False)
    """For each section's id, the concepts from earlier sections that it leans on most."""
    version: int = VERSION

    def to_json(self) -> dict[str, Any]:
        """Lists and dicts for `json.dumps`. Order is kept in lists, which no database sorts."""
        return {
            "version": self.version,
            "language": self.language,
            "concepts": [asdict(concept) for concept in self.concepts.values()],
            "sections": [
                {"id": name, "concepts": weights, "needs": self.needs.get(name, ())}
                for name, weights in self.sections.items()
            ],
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        concepts = [
            Concept(**row | {"builds_on": _weights(row["builds_on"])}) for row in data["concepts"]
        ]
        return cls(
            data["language"],
            {concept.key: concept for concept in concepts},
            {row["id"]: _weights(row["concepts"]) for row in data["sections"]},
            {row["id"]: _weights(row["needs"]) for row in data["sections"]},
            data["version"],
        )


def heaviest(weights: Mapping[str, float], most: int) -> Weights:
    """The first of equals wins, so that the book's order settles ties."""
    rounded = (Weighted(key, round(float(weight), 3)) for key, weight in weights.items())
    return tuple(sorted((w for w in rounded if w.weight > 0), key=lambda w: -w.weight)[:most])


def shares(weights: Weights) -> Weights:
    """The same weights, scaled to sum to 1."""
    total = sum(weight for _, weight in weights)
    return tuple(Weighted(key, weight / total) for key, weight in weights)


def _weights(pairs: list[tuple[str, float]]) -> Weights:
    return tuple(Weighted(*pair) for pair in pairs)
