"""Encode a text as the mean of its concepts' vectors, as is done with ConceptNet Numberbatch."""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import simplemma

from reread.folders import models_folder
from reread.text.encoders import Batch, Role, Vectors, unit
from reread.text.encoders.models import building, damaged, stamp
from reread.text.words import Analyser

Rows = Iterable[tuple[Sequence[str], Vectors]]
"""Concepts, with `_` between their words, and their vectors, a part at a time."""

_LONGEST_PHRASE = 4
_SHORTEST_PART = 4
_JOINTS = ("", "s", "es", "n", "en")
_TEXTS_IN_A_BATCH = 32


class WordVectorEncoder:
    """One language's concepts, with their vectors memory-mapped from a folder.

    With a `glossary`, only the concepts that its terms hold are counted.
    """

    def __init__(self, folder: Path, language: str, glossary: Sequence[str] | None = None) -> None:
        self.folder = folder
        self._analyser = Analyser(language)
        self._glossary = glossary
        self._fallbacks: dict[str, list[int]] = {}
        try:
            self._count, self.dimensions = map(int, (folder / "shape").read_text().split())
            if (folder / "vectors").stat().st_size != 2 * self._count * self.dimensions:
                raise ValueError
        except (OSError, ValueError) as error:
            raise damaged(folder) from error

    @classmethod
    def stored(
        cls, kind: str, sources: Sequence[str], language: str, rows: Callable[[], Rows]
    ) -> Self:
        """Open the vectors that `sources` give, storing `rows()` the first time."""
        folder = models_folder() / f"{kind}-{language}-{stamp(sources)}"
        if not folder.exists():
            with building(folder) as draft:
                _store(draft, rows())
                (draft / "checksum").write_text(_checksum(draft))
        return cls(folder, language)

    def filtered(self, glossary: Sequence[str]) -> Self:
        return type(self)(self.folder, self._analyser.language, glossary)

    def key(self, role: Role) -> str:
        terms = hashlib.sha256(repr(self._glossary).encode()).hexdigest()
        return f"{self.folder.name} lemmas {simplemma.__version__} {terms}"

    def batches(self, texts: Sequence[str], role: Role) -> Iterator[Batch]:
        shape = (self._count, self.dimensions)
        kept = {row for term in self._glossary or () for row in self.concepts(term)}
        for start in range(0, len(texts), _TEXTS_IN_A_BATCH):
            rows = range(start, min(start + _TEXTS_IN_A_BATCH, len(texts)))
            # Mapped anew for each batch, so that the pages read don't add up in memory.
            table = np.asarray(np.memmap(self.folder / "vectors", "<f2", "r", shape=shape))
            found = [self.concepts(texts[row]) for row in rows]
            if self._glossary is not None:
                found = [[row for row in concepts if row in kept] for concepts in found]
            yield rows, unit(np.array([table[c].sum(axis=0, dtype=np.float32) for c in found]))

    def concepts(self, text: str) -> list[int]:
        """The rows of the longest phrases in the text, else of lemmas, else of compounds' parts."""
        words = [_masked(word) for word in self._analyser.words(text)]
        found: list[int] = []
        at = 0
        while at < len(words):
            length, rows = self._phrase(words[at : at + _LONGEST_PHRASE])
            found += rows
            at += length
        return found

    @cached_property
    def _rows(self) -> dict[str, int]:
        recorded = self.folder / "checksum"  # a folder made by 0.1.0 has none
        if recorded.exists() and recorded.read_bytes() != _checksum(self.folder).encode():
            raise damaged(self.folder)
        with (self.folder / "concepts").open(encoding="utf-8", newline="\n") as lines:
            rows = {line[:-1]: row for row, line in enumerate(lines)}
        if not rows or max(rows.values()) != self._count - 1:
            raise damaged(self.folder)
        return rows

    def _phrase(self, words: list[str]) -> tuple[int, list[int]]:
        for length in range(len(words), 1, -1):
            head = "_".join(words[: length - 1])
            for last in (words[length - 1], self._lemma(words[length - 1])):
                if (row := self._rows.get(f"{head}_{last}")) is not None:
                    return length, [row]
        if words[0] not in self._fallbacks:
            self._fallbacks[words[0]] = self._word(words[0]) or self._parts(words[0])
        return 1, self._fallbacks[words[0]]

    def _word(self, word: str) -> list[int]:
        return [self._rows[form] for form in (word, self._lemma(word)) if form in self._rows][:1]

    def _parts(self, word: str) -> list[int]:
        """Two known parts, the last as long as can be. A joining "s" or "n" may stand between."""
        for cut in range(_SHORTEST_PART - 1, min(len(word), 40) - _SHORTEST_PART + 1):
            heads = (word[:cut].removesuffix(joint) for joint in _JOINTS)
            head = next((self._rows[h] for h in heads if len(h) > 2 and h in self._rows), None)
            if head is not None and (tail := self._word(word[cut:])):
                return [head, *tail]
        return []

    def _lemma(self, word: str) -> str:
        try:
            return simplemma.lemmatize(word, lang=self._analyser.language).lower()
        except ValueError:  # a language with no list of lemmas
            return word


def _masked(word: str) -> str:
    """ConceptNet writes each digit of a longer number as #."""
    return re.sub(r"\d", "#", word) if word[:2].isdigit() and word[1:] else word


def _checksum(folder: Path) -> str:
    digests = []
    for name in ("concepts", "vectors"):
        with (folder / name).open("rb") as stream:
            digests.append(hashlib.file_digest(stream, "sha256").hexdigest())
    return " ".join(digests)


def _store(folder: Path, rows: Rows) -> None:
    count = dimensions = 0
    with (
        (folder / "concepts").open("w", encoding="utf-8", newline="\n") as names,
        (folder / "vectors").open("wb") as table,
    ):
        for concepts, vectors in rows:
            names.writelines(f"{concept}\n" for concept in concepts)
            table.write(unit(vectors).astype("<f2").tobytes())
            count, dimensions = count + len(concepts), vectors.shape[1]
    (folder / "shape").write_text(f"{count} {dimensions}")
