"""ConceptNet Numberbatch, and other vectors in word2vec's text format."""

import logging
from collections.abc import Iterator
from itertools import islice

import numpy as np

from reread.errors import ModelError
from reread.messages import Message
from reread.text.encoders import Vectors
from reread.text.encoders.lines import lines_of
from reread.text.encoders.word_vectors import WordVectorEncoder

_PUBLISHED = "https://conceptnet.s3.amazonaws.com/downloads/2019/numberbatch/numberbatch-"
_LINES_AT_ONCE = 5_000

log = logging.getLogger(__name__)


def load_numberbatch(source: str, language: str) -> WordVectorEncoder:
    """From a file or an address. Without either, from where ConceptNet publishes it."""
    source = source or f"{_PUBLISHED}{'en-' if language == 'en' else ''}19.08.txt.gz"
    return WordVectorEncoder.stored(
        "numberbatch", [source], language, lambda: _rows(source, language)
    )


def _rows(source: str, language: str) -> Iterator[tuple[list[str], Vectors]]:
    log.info("Reading the vectors for %s from %s. This happens once.", language, source)
    lines = lines_of(source)
    try:
        promised, dimensions = map(int, next(lines, "").split())
    except ValueError:
        raise ModelError(
            Message(
                "{file} is no Numberbatch file, which begins with a line such as '9161912 300'.",
                file=source,
            )
        ) from None
    prefix, seen, kept = f"/c/{language}/", 0, 0
    while part := list(islice(lines, _LINES_AT_ONCE)):
        # The English-only file has no prefixes.
        ours = [line for line in part if line.startswith(prefix) or not line.startswith("/c/")]
        pairs = [line.removeprefix(prefix).partition(" ") for line in ours if line.strip()]
        if pairs:
            where = Message(
                "{file}, lines {first:,} to {last:,}",
                file=source,
                first=seen + 2,
                last=seen + len(part) + 1,
            )
            yield [pair[0] for pair in pairs], _numbers([p[2] for p in pairs], dimensions, where)
        seen, kept = seen + len(part), kept + len(pairs)
    if seen < promised:
        raise ModelError(
            Message(
                "{file} is cut short: it has {seen:,} of {promised:,} vectors. Download it again.",
                file=source,
                seen=seen,
                promised=promised,
            )
        )
    if not kept:
        raise ModelError(
            Message(
                "{file} has no vectors for the language {language}.", file=source, language=language
            ).with_hint("Check --language.")
        )


def _numbers(rows: list[str], dimensions: int, where: str) -> Vectors:
    try:
        return np.loadtxt(rows, np.float32, comments=None).reshape(len(rows), dimensions)
    except ValueError:
        raise ModelError(
            Message(
                "{where}: a vector is cut short or damaged. Download the file again.", where=where
            )
        ) from None
