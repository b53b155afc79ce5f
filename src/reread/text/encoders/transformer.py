"""Run a converted sentence-transformers model on CTranslate2."""

import logging
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from reread.cores import usable_cores
from reread.text.encoders import Batch, Role, Vectors, unit
from reread.text.encoders.card import ModelCard, revision_of
from reread.text.encoders.models import damaged, prepare
from reread.text.encoders.tokenizer import Tokenize, load_tokenizer

_TOKENS_IN_A_BATCH = {"cpu": 384, "cuda": 16_384}  # on a CPU, small enough to stay in its cache
_MOST_WORKERS = 8

log = logging.getLogger(__name__)


class TransformerEncoder:
    """A BERT-like encoder in int8. It loads its weights only when there is text to encode."""

    def __init__(self, folder: Path, card: ModelCard) -> None:
        self.folder = folder
        self.card = card
        # A multilingual tokenizer takes half a second, which can pass while the book is indexed.
        beside = ThreadPoolExecutor(1)
        self._tokenizer = beside.submit(self._load_tokenizer)
        beside.shutdown(wait=False)

    @classmethod
    def load(cls, model: str | Path) -> Self:
        return cls(*prepare(model))

    @property
    def dimensions(self) -> int:
        return self.card.dimensions

    def key(self, role: Role) -> str:
        return f"{self.card.revision} {self._prefix(role)}"

    def batches(self, texts: Sequence[str], role: Role) -> Iterator[Batch]:
        prefixed = [self._prefix(role) + text.strip() for text in texts]
        if self.card.lowercase:
            prefixed = [text.lower() for text in prefixed]
        budget = _TOKENS_IN_A_BATCH[self._model.device]
        tokens = self.tokens(prefixed)
        groups = _equal_lengths(tokens, budget)
        pool = ThreadPoolExecutor(self._model.num_encoders + 1)
        try:
            yield from pool.map(lambda rows: (rows, self._pool([tokens[r] for r in rows])), groups)
        finally:
            pool.shutdown(cancel_futures=True)

    def tokens(self, texts: list[str]) -> list[list[int]]:
        """Each text's token ids, with the special ones at both ends."""
        return self._tokenizer.result()(texts)

    def _prefix(self, role: Role) -> str:
        return self.card.query_prefix if role == "query" else self.card.passage_prefix

    def _pool(self, tokens: list[list[int]]) -> Vectors:
        states = _forward(self._model, tokens)
        if self.card.pooling == "cls":
            return unit(states[:, 0])
        return unit(states.max(axis=1) if self.card.pooling == "max" else states.mean(axis=1))

    def _load_tokenizer(self) -> Tokenize:
        try:
            return load_tokenizer(self.folder / "tokenizer.json")
        except Exception as error:  # tokenizers 0.x raises the base class
            raise damaged(self.folder) from error

    def _verify(self) -> None:
        """Refuse damaged weights, whose vectors the cache would keep as the sound model's."""
        try:
            found = revision_of(self.folder, self.card.pooling, self.card.lowercase)
        except OSError as error:
            raise damaged(self.folder) from error
        if found != self.card.revision:
            raise damaged(self.folder)

    @cached_property
    def _model(self) -> Any:
        with ThreadPoolExecutor(1) as beside:
            verified = beside.submit(self._verify)  # it passes while the library is imported
            _allow_avx512()
            import ctranslate2

            verified.result()
        if ctranslate2.get_cuda_device_count():
            try:
                model = ctranslate2.Encoder(str(self.folder), "cuda", compute_type="int8_float32")
                _forward(model, [[0]])  # a missing CUDA library shows only on first use
                return model
            except (RuntimeError, ValueError) as error:
                log.info("Using the CPU, since the GPU didn't work: %s", error)
        try:
            return ctranslate2.Encoder(
                str(self.folder), compute_type="int8", inter_threads=_workers(), intra_threads=1
            )
        except (RuntimeError, ValueError, MemoryError) as error:
            raise damaged(self.folder) from error


def _forward(model: Any, tokens: list[list[int]]) -> Vectors:
    from ctranslate2 import Device

    states = model.forward_batch(tokens).last_hidden_state
    return np.array(states if states.device == "cpu" else states.to_device(Device.cpu))


def _equal_lengths(tokens: list[list[int]], budget: int) -> list[list[int]]:
    """Batch texts of one length, longest first: no work goes to padding, and none leaks in."""
    by_length = defaultdict(list)
    for row, ids in enumerate(tokens):
        by_length[len(ids)].append(row)
    return [
        rows[start : start + size]
        for length, rows in sorted(by_length.items(), reverse=True)
        for size in [max(1, budget // length)]
        for start in range(0, len(rows), size)
    ]


def _workers() -> int:
    return min(usable_cores(), _MOST_WORKERS)


def _allow_avx512() -> None:
    """CTranslate2 leaves its AVX-512 kernels off unless asked. They are a fifth faster."""
    found = np.show_config(mode="dicts").get("SIMD Extensions", {}).get("found", ())
    if "AVX512_ICL" in found:  # older processors slow their clocks for these instructions
        os.environ.setdefault("CT2_FORCE_CPU_ISA", "AVX512")
