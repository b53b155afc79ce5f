"""What is recorded about a converted model, and the error for one that can't be converted."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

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


def revision_of(folder: Path, pooling: str, lowercase: bool) -> str:
    """Compute a converted model's revision, which is also the checksum of its files."""
    revision = hashlib.sha256(f"{pooling} {lowercase}".encode())
    for file in ("model.bin", "tokenizer.json"):
        with (folder / file).open("rb") as stream:
            revision.update(hashlib.file_digest(stream, "sha256").digest())
    return f"{revision.hexdigest()[:16]}-int8"
