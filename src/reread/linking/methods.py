"""The linking methods by name. Some take a value after a colon, as in `interpolate:0.7`."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from reread.content import Book
from reread.errors import InputError
from reread.linking import cosine
from reread.linking.baselines import BaselineScorer
from reread.linking.evidence import Layout, Scorer
from reread.linking.hybrid import HybridScorer
from reread.linking.lexical import LexicalScorer
from reread.linking.neighbours import NeighbourScorer
from reread.messages import Message
from reread.progress import Progress
from reread.text.encoders import Encoder
from reread.text.encoders.names import load_encoder
from reread.text.words import Analyser

Model = str | Path | Encoder
Models = Model | tuple[Model, Model] | None
"""One model, or two for an ensemble: a pair, or two names with + between them."""


@dataclass(frozen=True)
class Setting:
    """What a method may build on. A model is fetched only if the method asks for it."""

    book: Book
    layout: Layout
    analyser: Analyser
    model: Models
    value: str
    progress: Progress

    def encoder(self) -> Encoder:
        if isinstance(self.model, tuple):
            raise InputError(Message("This method takes one model. Only the ensembles take two."))
        return self._load(self.model or "")

    def pair(self) -> tuple[Encoder, Encoder]:
        both = self.model.split("+") if isinstance(self.model, str) else self.model
        if not isinstance(both, list | tuple) or len(both) != 2:
            problem = Message("An ensemble takes two models.")
            raise InputError(problem.with_hint("Give --model default+graph:wordnet, say.", "model"))
        return self._load(both[0]), self._load(both[1])

    def cosines(self, embed: cosine.Embed, mean: bool = False) -> cosine.CosineScorer:
        return cosine.CosineScorer(self.layout, embed, self.progress, mean)

    def _load(self, model: Model) -> Encoder:
        if isinstance(model, str | Path):
            return load_encoder(model, self.analyser.language)
        return model


def _default(setting: Setting) -> HybridScorer:
    return HybridScorer(setting.layout, setting.analyser, setting.encoder(), setting.progress)


def _neighbours(s: Setting) -> Scorer:
    return NeighbourScorer(_default(s), s.layout, s.book.exercises, s.analyser, s.progress)


def _glossary(setting: Setting) -> Scorer:
    from reread.formats.lists.glossary import read_glossary
    from reread.text.encoders.word_vectors import WordVectorEncoder

    terms = read_glossary(Path(setting.value)) if setting.value else setting.book.glossary
    if not terms:
        advice = "Give one, as in --method glossary:terms.csv."
        raise InputError(Message("The book has no glossary.").with_hint(advice, "method"))
    encoder = setting.encoder()
    if not isinstance(encoder, WordVectorEncoder):
        raise InputError(Message("The glossary filter needs a numberbatch: or graph: model."))
    return setting.cosines(cosine.plain(encoder.filtered([term.name for term in terms])))


def _interpolate(setting: Setting) -> Scorer:
    written = (setting.value or "0.5").replace(",", ".")
    if not written.replace(".", "", 1).isdecimal() or float(written) > 1:
        raise InputError(
            Message(
                "Alpha must be from 0 to 1, as in interpolate:0.7, not {alpha}.",
                alpha=setting.value,
            )
        )
    first, second = (setting.cosines(cosine.plain(encoder)) for encoder in setting.pair())
    return cosine.InterpolatedScorer(first, second, float(written))


def _project(setting: Setting) -> Scorer:
    return setting.cosines(
        cosine.projected(*setting.pair(), setting.layout, setting.analyser, setting.progress)
    )


class Method(NamedTuple):
    """`weights` names the entry of weights.json that turns its scores into confidences."""

    build: Callable[[Setting], Scorer]
    models: Literal[0, 1, 2]
    weights: str = "bm25"


METHODS = {
    "default": Method(_default, 1, "default"),
    "neighbours": Method(_neighbours, 1, "neighbours"),
    "lexical": Method(lambda s: LexicalScorer(s.layout, s.analyser), 0, "lexical"),
    "bm25": Method(lambda s: BaselineScorer(s.layout, s.analyser), 0),
    "tfidf": Method(lambda s: BaselineScorer(s.layout, s.analyser, cosine=True), 0),
    "published": Method(lambda s: s.cosines(cosine.plain(s.encoder())), 1, "published"),
    "mean": Method(lambda s: s.cosines(cosine.plain(s.encoder()), mean=True), 1),
    "glossary": Method(_glossary, 1),
    "project": Method(_project, 2),
    "stack": Method(lambda s: s.cosines(cosine.stacked(*s.pair())), 2),
    "interpolate": Method(_interpolate, 2),
}


def find_method(written: str) -> tuple[Method, str]:
    """Return the method, and the value after its colon."""
    name, _, value = written.partition(":")
    if name not in METHODS or (value and name not in ("glossary", "interpolate")):
        raise InputError(
            Message(
                "There is no method {method!r}. Choose one of: {methods}.",
                method=written,
                methods=", ".join(METHODS),
            )
        )
    return METHODS[name], value
