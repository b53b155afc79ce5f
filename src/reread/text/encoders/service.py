"""Vectors from any OpenAI-compatible embeddings service, such as OpenAI's, Ollama or vLLM."""

import hashlib
import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from reread.errors import ModelError, needs_extra
from reread.folders import cache_folder
from reread.messages import Message
from reread.text.encoders import Batch, Role, Vectors, unit

# OpenAI takes 8,192 tokens in a text, and 2,048 texts or 300,000 tokens in a request. No token
# is shorter than a byte, so counting bytes keeps within both with no tokenizer.
_BYTES_IN_A_TEXT = 8_000
_BYTES_IN_A_REQUEST = 250_000
_TEXTS_IN_A_REQUEST = 512
_RETRIES = 5
_KEPT = Message("The vectors that were finished are kept.")

log = logging.getLogger(__name__)


class ServiceEncoder:
    """Sends text to `OPENAI_BASE_URL` (OpenAI itself if unset) with `OPENAI_API_KEY`."""

    def __init__(self, model: str) -> None:
        try:
            import openai
        except ImportError:
            raise ModelError(needs_extra(Message("An embeddings service"), "openai")) from None
        key, address = os.environ.get("OPENAI_API_KEY"), os.environ.get("OPENAI_BASE_URL")
        if not key and not address:
            raise ModelError(
                Message("Set OPENAI_API_KEY, or set OPENAI_BASE_URL to a service of your own.")
            )
        self._model = model
        self._client = openai.OpenAI(
            api_key=key or "none", base_url=address or None, max_retries=_RETRIES, timeout=300
        )
        self._host = self._client.base_url.host
        name = hashlib.sha256(self.key("query").encode()).hexdigest()[:16]
        self._size_file = cache_folder() / f"{name}.dimensions"
        self._size = 0
        with suppress(OSError, ValueError):
            self._size = int(self._size_file.read_text())

    @property
    def dimensions(self) -> int:
        return self._size or self._request(["size"]).shape[1]

    def key(self, role: Role) -> str:
        return f"{self._client.base_url} {self._model}"

    def batches(self, texts: Sequence[str], role: Role) -> Iterator[Batch]:
        cut = [text.encode(errors="replace")[:_BYTES_IN_A_TEXT] or b"." for text in texts]
        kilobytes = sum(map(len, cut)) / 1000
        log.info("Sending %d texts (%.1f kB) to %s.", len(cut), kilobytes, self._host)
        for rows in _requests(cut):
            yield rows, self._request([cut[row].decode(errors="ignore") for row in rows])

    def _request(self, texts: list[str]) -> Vectors:
        import openai

        try:
            reply = self._client.embeddings.create(
                input=texts, model=self._model, encoding_format="float"
            )
            return self._checked(reply.data, len(texts))
        except (openai.AuthenticationError, openai.PermissionDeniedError):
            problem = Message(
                "The service at {host} refused the key. Check OPENAI_API_KEY.", host=self._host
            )
        except openai.RateLimitError:
            problem = Message(
                "The service at {host} says that its rate limit or your quota is used up. "
                "Try again later.",
                host=self._host,
            )
        except openai.APIConnectionError:
            problem = Message(
                "The service at {host} can't be reached. Check your connection and "
                "OPENAI_BASE_URL.",
                host=self._host,
            )
        except openai.APIStatusError as error:
            problem = Message(
                "The service at {host} failed ({cause}). Check the model's name, or try "
                "again later.",
                host=self._host,
                cause=error.message[:200],
            )
        except (AttributeError, TypeError, ValueError):
            problem = Message(
                "The service at {host} sent a reply that holds no sound vectors. Check "
                "OPENAI_BASE_URL.",
                host=self._host,
            )
        raise ModelError(Message.joined([problem, _KEPT]))

    def _checked(self, items: list[Any], count: int) -> Vectors:
        """A reply's indexes, not its order, say which text each vector is for."""
        items = sorted(items, key=lambda item: item.index)
        if [item.index for item in items] != list(range(count)):
            raise ModelError(
                Message(
                    "The service at {host} sent {sent} vectors that don't pair up with the "
                    "{count} texts. Try again. {kept}",
                    host=self._host,
                    sent=len(items),
                    count=count,
                    kept=_KEPT,
                )
            )
        vectors = np.array([item.embedding for item in items], np.float32).reshape(count, -1)
        if not (vectors.size and np.isfinite(vectors).all()):
            raise ValueError
        if not self._size:
            self._size = vectors.shape[1]
            with suppress(OSError):
                self._size_file.parent.mkdir(parents=True, exist_ok=True)
                self._size_file.write_text(str(self._size))
        if vectors.shape[1] != self._size:
            raise ModelError(
                Message(
                    "{model} at {host} now gives {found} dimensions, not {expected}, so it is "
                    "another model than before. Change it back, or set REREAD_CACHE to a new "
                    "folder. {kept}",
                    model=self._model,
                    host=self._host,
                    found=vectors.shape[1],
                    expected=self._size,
                    kept=_KEPT,
                )
            )
        return unit(vectors)


def _requests(texts: Sequence[bytes]) -> Iterator[range]:
    start = size = 0
    for row, text in enumerate(texts):
        if row - start == _TEXTS_IN_A_REQUEST or size + len(text) > _BYTES_IN_A_REQUEST:
            yield range(start, row)
            start, size = row, 0
        size += len(text)
    if texts:
        yield range(start, len(texts))
