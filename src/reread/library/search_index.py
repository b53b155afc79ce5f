"""A library's inverted index for BM25 search, in tantivy. It can be rebuilt from the database."""

import json
import shutil
import unicodedata
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from tantivy import (
    Document,
    Filter,
    Index,
    Occur,
    Query,
    SchemaBuilder,
    TextAnalyzerBuilder,
    Tokenizer,
)

from reread.text.language import NAMES
from reread.text.words import UNSPACED_CHARACTER

FOLDER = "words-1"
"""Its number rises when words are split or stored differently."""

_MEMORY, _THREADS = 256_000_000, 2
_LAST_BYTES = (1337).to_bytes(4, "little")
_SCHEMA = (
    SchemaBuilder()
    .add_unsigned_field("number", indexed=True, fast=True)
    .add_text_field("title", tokenizer_name="words")
    .add_text_field("text", tokenizer_name="words")
    .build()
)


class SearchIndex:
    """Items by their numbers. Raises ValueError where the folder holds no sound index."""

    def __init__(self, folder: Path, language: str, *, create: bool = False) -> None:
        try:
            self._analyser = _tokenizer().filter(Filter.stemmer(NAMES.get(language, ""))).build()
        except ValueError:  # tantivy has stemmers for fewer languages than NAMES
            self._analyser = _tokenizer().build()
        _check_whole(folder)
        self._unspaced = language in ("zh", "ja", "th", "lo", "km", "my")
        self.index = Index(_SCHEMA, str(folder)) if create else self._open(folder)
        self.index.register_tokenizer("words", self._analyser)
        self.index.config_reader("manual")
        self._searcher = self.index.searcher()

    def __len__(self) -> int:
        return self._searcher.num_docs

    def stems(self, text: str) -> list[str]:
        return self._analyser.analyze(self._spelled(text))

    def document(self, number: int, title: str, text: str) -> Document:
        document = Document(title=self._spelled(title), text=self._spelled(text))
        document.add_unsigned("number", number)
        return document

    def numbers(self) -> set[int]:
        return {number for number, _ in self._hits(Query.all_query(), len(self))}

    def search(
        self, terms: Mapping[str, float], boosts: Mapping[str, float], limit: int
    ) -> list[tuple[int, float]]:
        clauses = (
            Query.boost_query(self._query(field, stems), weight * boost)
            for term, weight in terms.items()
            if weight > 0 and (stems := self.stems(term))
            for field, boost in boosts.items()
            if boost > 0
        )
        return self._hits(_any(clauses), limit)

    def count(self, term: str, field: str) -> int:
        if not (stems := self.stems(term)):
            return 0
        return int(self._searcher.search(self._query(field, stems), 1).count)  # type: ignore[attr-defined]

    def _open(self, folder: Path) -> Index:
        """tantivy writes a lock file even to read, so a read-only index is opened by a stand-in."""
        try:
            return Index.open(str(folder))
        except ValueError as error:
            if "Lockfile" not in str(error):
                raise
        self._stand_in = TemporaryDirectory(prefix="reread-", ignore_cleanup_errors=True)
        for path in folder.resolve().glob("[!.]*"):
            link = Path(self._stand_in.name, path.name)
            try:
                link.symlink_to(path)
            except OSError:  # Windows allows links to few users
                shutil.copyfile(path, link)
        return Index.open(self._stand_in.name)

    def _query(self, field: str, stems: list[str]) -> Query:
        if len(stems) == 1:
            return Query.term_query(_SCHEMA, field, stems[0], "freq")
        return Query.phrase_query(_SCHEMA, field, list(stems))

    def _hits(self, query: Query, limit: int) -> list[tuple[int, float]]:
        """Ties go to the earlier item, so that how the index was built changes no result."""
        asked = limit = min(limit, len(self))
        hits = []
        while limit > 0:
            asked = 2 * asked
            hits = self._searcher.search(query, asked, count=False).hits
            if len(hits) < asked or _rounded(hits[-1][0]) < _rounded(hits[limit - 1][0]):
                break
        numbers = self._searcher.fast_field_values("number", [address for _, address in hits])
        found = [(int(n or 0), _rounded(hit[0])) for n, hit in zip(numbers, hits, strict=True)]
        return sorted(found, key=lambda hit: (-hit[1], hit[0]))[:limit]

    def _spelled(self, text: str) -> str:
        text = unicodedata.normalize("NFC", text)
        return UNSPACED_CHARACTER.sub(r" \g<0> ", text) if self._unspaced else text


class Indexer:
    """Adds and drops items, starting afresh if the index is missing or damaged."""

    def __init__(self, folder: Path, language: str) -> None:
        self._folder, self._changed = folder, False
        try:
            self._index = SearchIndex(folder, language)
        except ValueError:
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            self._index, self._changed = SearchIndex(folder, language, create=True), True
        self.numbers = self._index.numbers()
        self._writer = self._index.index.writer(_MEMORY, _THREADS)

    def add(self, number: int, title: str, text: str) -> None:
        self._writer.add_document(self._index.document(number, title, text))
        self.numbers.add(number)
        self._changed = True

    def drop(self, numbers: set[int]) -> None:
        if numbers:
            query = Query.term_set_query(_SCHEMA, "number", sorted(numbers))
            self._writer.delete_documents_by_query(query)
            self._changed = True

    def commit(self) -> bool:
        """End the work, and tell whether there was any."""
        self._writer.commit()
        self._writer.wait_merging_threads()
        for path in self._folder.glob("*.json"):  # tantivy lets only their owner read these
            with suppress(OSError):
                path.chmod(self._folder.stat().st_mode & 0o666)
        return self._changed


def _tokenizer() -> TextAnalyzerBuilder:
    words = TextAnalyzerBuilder(Tokenizer.simple())
    return words.filter(Filter.remove_long(80)).filter(Filter.lowercase())


def _check_whole(folder: Path) -> None:
    """A file that a copy cut short would make tantivy panic. Missing ones it reports itself."""
    with suppress(FileNotFoundError):
        for segment in json.loads((folder / "meta.json").read_bytes())["segments"]:
            for path in folder.glob(f"{segment['segment_id'].replace('-', '')}.*"):
                if path.suffix == ".del":  # a writer may be in the middle of a newer one
                    continue
                with path.open("rb") as file:
                    file.seek(max(path.stat().st_size - len(_LAST_BYTES), 0))
                    if file.read() != _LAST_BYTES:
                        raise ValueError(f"{path} is cut short")


def _any(queries: Iterable[Query]) -> Query:
    return Query.boolean_query([(Occur.Should, query) for query in queries])


def _rounded(score: float) -> float:
    """The last digits depend on the order in which terms were summed."""
    return float(f"{score:.5g}")
