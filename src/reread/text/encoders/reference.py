"""Any sentence-transformers model, run by that library on PyTorch."""

import hashlib
from collections.abc import Iterator, Sequence

import numpy as np

from reread.errors import ModelError, needs_extra
from reread.messages import Message
from reread.text.encoders import Batch, Role

_TEXTS_IN_A_BATCH = 64


class ReferenceEncoder:
    """Slower than the converted models, but not limited to their architectures."""

    def __init__(self, model: str) -> None:
        try:
            from sentence_transformers import SentenceTransformer
        except ImportError:
            raise ModelError(
                needs_extra(Message("Running {model} on PyTorch", model=model), "torch")
            ) from None
        options = {"model_kwargs": {"use_safetensors": True}}  # the other format is a pickle
        try:
            try:
                self._model = SentenceTransformer(model, local_files_only=True, **options)
            except OSError:
                self._model = SentenceTransformer(model, **options)
        except Exception as error:  # the hub, safetensors and transformers each have their own
            raise ModelError(
                Message(
                    "Couldn't load the model {model} ({cause}). Check its name, that it has "
                    "safetensors weights, and your connection.",
                    model=model,
                    cause=str(error)[:200],
                )
            ) from error
        revision = hashlib.sha256(f"{self._model} {self._model.prompts}".encode())
        for weights in self._model.parameters():
            revision.update(weights.detach().flatten()[:4096].float().cpu().numpy().tobytes())
        self._revision = revision.hexdigest()[:16]
        self.dimensions = len(self._model.encode("size"))

    def key(self, role: Role) -> str:
        return f"{self._revision}-torch {self._model.max_seq_length} {role}"

    def batches(self, texts: Sequence[str], role: Role) -> Iterator[Batch]:
        run = self._model.encode_query if role == "query" else self._model.encode_document
        order = sorted(range(len(texts)), key=lambda row: -len(texts[row]))
        for start in range(0, len(order), _TEXTS_IN_A_BATCH):
            rows = order[start : start + _TEXTS_IN_A_BATCH]
            batch = [texts[row] for row in rows]
            vectors = run(batch, normalize_embeddings=True, show_progress_bar=False)
            yield rows, np.asarray(vectors, np.float32)
