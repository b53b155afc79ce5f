"""Encoders by the names that `--model` takes. Each kind is imported only when it is named."""

from importlib.util import find_spec
from pathlib import Path

from reread.text.encoders import Encoder
from reread.text.encoders.card import UnsupportedModelError
from reread.text.encoders.models import default_model
from reread.text.encoders.transformer import TransformerEncoder

WORD_VECTORS = ("numberbatch", "graph")


def load_encoder(model: str | Path = "default", language: str = "en") -> Encoder:
    """A sentence-transformers model by hub name or folder, or one of these:

    `default`, `openai:MODEL`, `torch:MODEL`, `numberbatch[:FILE]`, `graph:SOURCE[,SOURCE...]`.
    """
    kind, _, rest = model.strip().partition(":") if isinstance(model, str) else ("path", "", "")
    if kind == "openai":
        from reread.text.encoders.service import ServiceEncoder

        return ServiceEncoder(rest or "text-embedding-3-small")
    if kind == "torch":
        from reread.text.encoders.reference import ReferenceEncoder

        return ReferenceEncoder(rest or default_model(language))
    if kind == "numberbatch":
        from reread.text.encoders.numberbatch import load_numberbatch

        return load_numberbatch(rest, language)
    if kind == "graph" and rest:
        from reread.text.encoders.graph import load_graph

        return load_graph(rest.split(","), language)
    try:
        return TransformerEncoder.load(
            default_model(language) if kind in ("", "default") else model
        )
    except UnsupportedModelError:
        if not find_spec("sentence_transformers"):
            raise
        return load_encoder(f"torch:{model}")
