"""Looking things up in a library."""

import json
import logging
import threading
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, Self

from reread.content import Resource
from reread.errors import InputError
from reread.library import database, search_index
from reread.library.database import name_of, resource_of
from reread.messages import Message
from reread.text.language import UNKNOWN
from reread.text.words import Analyser

UNSTATED = "not stated"

_RESOURCES = "SELECT details, text, number FROM items JOIN texts USING (number)"
_IN_A_PAGE = 200

log = logging.getLogger(__name__)


class Hit(NamedTuple):
    id: str
    title: str
    score: float


class SourceInfo(NamedTuple):
    """`licence` names those of its items. `complete` is false where adding it stopped early."""

    name: str
    kind: str
    items: int
    licence: str
    added: str
    complete: bool
    origin: str


class Library:
    """A library, for reading. Threads may share one, and any number of processes the folder.

    Searches see the items that were there at the first search.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._db = database.connect(folder)
        self._lock = threading.Lock()

    @classmethod
    def open(cls, folder: str | PathLike[str]) -> Self:
        return cls(Path(folder))

    def close(self) -> None:
        self._db.close()
        self.__dict__.pop("_index", None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __len__(self) -> int:
        return int(self._rows("SELECT count(*) FROM items WHERE NOT copy")[0][0])

    def __iter__(self) -> Iterator[Resource]:
        """A page at a time, so that a slow reader never keeps a writer waiting."""
        sql, last = f"{_RESOURCES} WHERE NOT copy AND number > ? ORDER BY number LIMIT ?", 0
        while rows := self._rows(sql, last, _IN_A_PAGE):
            yield from map(resource_of, rows)
            last = rows[-1][2]

    @property
    def language(self) -> str:
        """The language by whose rules words are stemmed."""
        return self._setting("language") or UNKNOWN

    @property
    def revision(self) -> str:
        """Changes whenever a search could give another result."""
        return self._setting("revision")

    def get(self, id: str) -> Resource | None:
        rows = self._rows(f"{_RESOURCES} WHERE id = ?", id)
        return resource_of(rows[0]) if rows else None

    def find(self, title: str) -> Resource | None:
        """The item with this title, or that it redirects to. Exact letter case goes first."""
        sql = f"{_RESOURCES} WHERE name = ? AND NOT copy ORDER BY title != ?, number LIMIT 1"
        targets = self._rows(
            "SELECT target FROM redirects WHERE name = ? ORDER BY title != ?, number DESC",
            name_of(title),
            title,
        )
        for name in (title, *(target for (target,) in targets)):
            if rows := self._rows(sql, name_of(name), name):
                return resource_of(rows[0])
        return None

    def titles(self) -> list[tuple[str, str]]:
        """Each item's title with its id."""
        return self._rows("SELECT title, id FROM items WHERE NOT copy ORDER BY number")

    def redirects(self) -> list[tuple[str, str]]:
        """Each other name of an item, with the item's id."""
        return self._rows(
            "SELECT DISTINCT r.title, i.id FROM redirects r JOIN items i "
            "ON i.name = folded(r.target) AND NOT i.copy ORDER BY r.number, i.number"
        )

    def parents(self, category: str) -> tuple[str, ...]:
        """The categories just above one: a wiki's, which may form loops, or "A" for "A/B"."""
        sql = "SELECT DISTINCT parent FROM parents WHERE category = ? ORDER BY parent"
        above = category.rpartition("/")[0]
        return tuple(parent for (parent,) in self._rows(sql, category)) or (above,) * bool(above)

    def sources(self) -> list[SourceInfo]:
        counts: Counter[str] = Counter()
        licences: defaultdict[str, list[str]] = defaultdict(list)
        sql = "SELECT source, licence, sum(NOT copy) FROM items GROUP BY 1, 2 ORDER BY 3 DESC, 2"
        for source, licence, count in self._rows(sql):
            counts[source] += count
            licences[source].append(licence or UNSTATED)
        sql = "SELECT name, kind, added, complete, origin FROM sources ORDER BY rowid"
        return [
            SourceInfo(name, kind, counts[name], "; ".join(licences[name]), day, bool(done), origin)
            for name, kind, day, done, origin in self._rows(sql)
        ]

    def search(
        self,
        terms: str | Iterable[str] | Mapping[str, float],
        limit: int = 10,
        *,
        title: float = 2.0,
        text: float = 1.0,
    ) -> list[Hit]:
        """The best items by BM25, for typed words or for terms with weights.

        A term of several words is a phrase. `title` and `text` weigh the two fields.
        """
        if isinstance(terms, str):
            analyser = Analyser(self.language)
            typed = analyser.words(terms)
            terms = [word for word in typed if word not in analyser.function_words] or typed
        weights = terms if isinstance(terms, Mapping) else dict.fromkeys(terms, 1.0)
        hits = self._index.search(weights, {"title": title, "text": text}, limit)
        sql = "SELECT number, id, title FROM items WHERE number IN (SELECT value FROM json_each(?))"
        names = {row[0]: row[1:] for row in self._rows(sql, json.dumps([n for n, _ in hits]))}
        return [Hit(names[n][0], names[n][1], score) for n, score in hits if n in names]

    def frequency(self, term: str, *, field: str = "text") -> int:
        """How many items have a word or phrase in their "text" or "title"."""
        return self._index.count(term, field)

    def stems(self, text: str) -> list[str]:
        """The words of a text as the index has them."""
        return self._index.stems(text)

    @cached_property
    def _index(self) -> search_index.SearchIndex:
        try:
            index = search_index.SearchIndex(self.folder / search_index.FOLDER, self.language)
        except ValueError:
            raise InputError(
                Message(
                    "The index of the library {folder} is missing or damaged.", folder=self.folder
                ).with_hint(f"Rebuild it with: reread library reindex {self.folder}")
            ) from None
        if len(index) < len(self):
            log.warning(
                "Searches miss %s items of %s, since adding them hasn't finished. If it was "
                "stopped, run the same `reread library add` again.",
                f"{len(self) - len(index):,}",
                self.folder,
            )
        return index

    def _setting(self, name: str) -> str:
        rows = self._rows("SELECT value FROM settings WHERE name = ?", name)
        return str(rows[0][0]) if rows else ""

    def _rows(self, sql: str, *values: object) -> list[Any]:
        with self._lock, database.explained(self.folder):
            return self._db.execute(sql, values).fetchall()
