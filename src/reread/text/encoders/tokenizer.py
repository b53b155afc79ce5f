"""Turn texts into token ids, by a model's `tokenizer.json`.

The multilingual model has 250,000 pieces. The tokenizers library holds them in 300 MB, and
SentencePiece, which made them, in 50 MB. So SentencePiece runs any tokenizer of its own kind.
"""

import struct
from base64 import b64decode
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic_core import from_json

Tokenize = Callable[[list[str]], list[list[int]]]

_NORMAL, _UNKNOWN, _CONTROL = 1, 2, 3
_SCORE_AND_TYPE = struct.Struct("<BfBB")
_WORDS_THEN_SPACE_MARKS = {
    "type": "Sequence",
    "pretokenizers": [
        {"type": "WhitespaceSplit"},
        {"type": "Metaspace", "replacement": "▁", "add_prefix_space": True},
    ],
}


def load_tokenizer(path: Path) -> Tokenize:
    """Return a function that gives each text's token ids, with the special ones at both ends."""
    settings = from_json(path.read_bytes())
    if _is_sentencepiece(settings):
        return _sentencepiece(settings)
    from tokenizers import Tokenizer

    tokenizer: Any = Tokenizer.from_file(str(path))
    if hasattr(tokenizer, "compile"):  # 0.x, which the torch extra still needs, has no such step
        tokenizer = tokenizer.compile()
    return lambda texts: [encoding.ids for encoding in tokenizer.encode_batch(texts)]


def _is_sentencepiece(settings: Any) -> bool:
    return bool(
        settings["model"].get("type") == "Unigram"
        and settings["pre_tokenizer"] == _WORDS_THEN_SPACE_MARKS
        and (settings["normalizer"] or {}).get("type") == "Precompiled"
        and (settings["post_processor"] or {}).get("special_tokens", {}).keys() == {"<s>", "</s>"}
    )


def _sentencepiece(settings: Any) -> Tokenize:
    """Write the settings as the `ModelProto` of sentencepiece_model.proto, and load that."""
    from sentencepiece import SentencePieceProcessor

    types = {token["id"]: _CONTROL for token in settings["added_tokens"]}
    types[settings["model"]["unk_id"]] = _UNKNOWN
    model = bytearray(
        _field(3, _field(2, b64decode(settings["normalizer"]["precompiled_charsmap"])))
    )
    for number, (piece, score) in enumerate(settings["model"].pop("vocab")):
        rest = _SCORE_AND_TYPE.pack(2 << 3 | 5, score, 3 << 3, types.get(number, _NORMAL))
        model += _field(1, _field(1, piece.encode()) + rest)
    pieces = SentencePieceProcessor(model_proto=bytes(model))
    first, last, room = pieces.bos_id(), pieces.eos_id(), settings["truncation"]["max_length"] - 2
    return lambda texts: [[first, *ids[:room], last] for ids in pieces.encode(texts)]


def _field(number: int, content: bytes) -> bytes:
    """Write a protocol buffer's length-delimited field."""
    head, size = [number << 3 | 2], len(content)
    while size > 127:
        head.append(size & 127 | 128)
        size >>= 7
    return bytes([*head, size]) + content
