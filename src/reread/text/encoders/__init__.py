"""Texts to vectors."""

from collections.abc import Iterator, Sequence
from typing import Literal, Protocol

import numpy as np

from reread.arrays import Floats

Vectors = Floats
Role = Literal["query", "passage"]
Batch = tuple[Sequence[int], Vectors]


class Encoder(Protocol):
    """Gives each text one vector, of unit length or zero, whatever texts stand beside it."""

    @property
    def dimensions(self) -> int: ...

    def key(self, role: Role) -> str:
        """Differs between any two encoders or roles that could give a text different vectors."""

    def batches(self, texts: Sequence[str], role: Role) -> Iterator[Batch]:
        """Positions in `texts` with their vectors, in any order, as they are finished."""


def unit(vectors: Vectors) -> Vectors:
    """Scale rows to length one, leaving zero rows as they are."""
    lengths: Vectors = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / np.maximum(lengths, np.float32(1e-9))
