"""The linking methods by name."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from reread.errors import InputError
from reread.linking.evidence import Layout, Scorer
from reread.linking.hybrid import HybridScorer
from reread.linking.lexical import LexicalScorer
from reread.linking.published import CosineScorer
from reread.progress import Progress
from reread.text.encoders import Encoder, load_encoder
from reread.text.encoders.models import default_model
from reread.text.words import Analyser


@dataclass(frozen=True)
class Setting:
    """What a method may build on. The model is fetched only if the method asks for it."""

    layout: Layout
    analyser: Analyser
    model: str | Path | Encoder | None
    progress: Progress

    @cached_property
    def encoder(self) -> Encoder:
        model = self.model or default_model(self.analyser.language)
        return load_encoder(model) if isinstance(model, str | Path) else model


METHODS: dict[str, Callable[[Setting], Scorer]] = {
    "default": lambda s: HybridScorer(s.layout, s.analyser, s.encoder, s.progress),
    "lexical": lambda s: LexicalScorer(s.layout, s.analyser),
    "published": lambda s: CosineScorer(s.layout, s.encoder, s.progress),
}


def build_scorer(method: str, setting: Setting) -> Scorer:
    if method not in METHODS:
        raise InputError(f"There is no method {method!r}. Choose one of: {', '.join(METHODS)}.")
    return METHODS[method](setting)
