"""Texts to vectors."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, Protocol

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.floating[Any]]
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


def load_encoder(model: str | Path) -> Encoder:
    """The encoder for a sentence-transformers model, by hub name or folder."""
    from reread.text.encoders.transformer import TransformerEncoder

    return TransformerEncoder.load(model)


def unit(vectors: Vectors) -> Vectors:
    """Scale rows to length one, leaving zero rows as they are."""
    lengths: Vectors = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / np.maximum(lengths, np.float32(1e-9))
