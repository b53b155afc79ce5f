"""What is recorded about a converted model, and the error for one that can't be converted."""

from dataclasses import dataclass

from reread.errors import ModelError

CARD = "reread.json"


class UnsupportedModelError(ModelError):
    """A sound model of a kind that the fast path doesn't run."""


@dataclass(frozen=True, slots=True)
class ModelCard:
    """How to run a converted model. `revision` changes whenever its vectors would."""

    name: str
    revision: str
    dimensions: int
    pooling: str
    lowercase: bool
    query_prefix: str
    passage_prefix: str
