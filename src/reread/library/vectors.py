"""Encode every item's opening ahead of time, so that courses find its vector in the cache."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import islice

from reread.errors import ModelError
from reread.library.cluster import Mapper
from reread.library.reading import Library
from reread.messages import Message
from reread.progress import Progress
from reread.text.encoders import Batch, Encoder, Role
from reread.text.encoders.cache import encode
from reread.text.encoders.names import load_encoder

_IN_A_TASK, _IN_MEMORY = 100, 10_000

_encoder = cache(load_encoder)


def encode_openings(library: Library, model: str, mapper: Mapper, progress: Progress) -> None:
    encoder = _ClusterEncoder(model, library.language, mapper)
    items, total = iter(library), len(library)
    for before in range(0, total, _IN_MEMORY):
        texts = [item.opening for item in islice(items, _IN_MEMORY)]

        def report(_: str, done: int, whole: int, at: int = before, size: int = len(texts)) -> None:
            progress(Message("Encoding"), at + size * done // whole, total)

        encode(encoder, texts, "passage", report)


class _ClusterEncoder:
    """Workers send their vectors back, so they need share no folder with this machine."""

    def __init__(self, model: str, language: str, mapper: Mapper) -> None:
        self._name, self._mapper = (model, language), mapper
        self._here: Encoder = _encoder(model, language)

    @property
    def dimensions(self) -> int:
        return self._here.dimensions

    def key(self, role: Role) -> str:
        return self._here.key(role)

    def batches(self, texts: Sequence[str], role: Role) -> Iterator[Batch]:
        starts = range(0, len(texts), _IN_A_TASK)
        work = partial(_encode, self._name, self.key(role), role)
        results = self._mapper(work, (texts[start : start + _IN_A_TASK] for start in starts))
        for start, batches in zip(starts, results, strict=True):
            for rows, vectors in batches:
                yield [start + row for row in rows], vectors


def _encode(name: tuple[str, str], key: str, role: Role, texts: Sequence[str]) -> list[Batch]:
    encoder = _encoder(*name)
    if encoder.key(role) != key:
        raise ModelError(
            f"A worker's copy of the model {name[0]!r} would give other vectors than this "
            "machine's. Give every machine the same model and version of Reread."
        )
    return list(encoder.batches(texts, role))
