"""The encyclopedia articles that a lesson mentions, found offline in a library."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache
from typing import Protocol

from reread.library import Library
from reread.text.words import Analyser

LEVELS = 5

_LONGEST_NAME = 5
_LONGEST_ENDING = 2  # a plural's, but not what parts "universal" from "university"
_QUALIFIER = re.compile(r"\s*\(.*\)$")

Entities = dict[str, float]
"""Articles' titles, each with a confidence from 0 to 1."""


class EntityLinker(Protocol):
    def link(self, text: str) -> Entities: ...


class LibraryLinker:
    """Matches titles and redirects, the longest first.

    Confidence grows with an article's mentions, and with the links to it from the others found.
    """

    def __init__(self, library: Library, language: str) -> None:
        self._analyser = Analyser(language)
        self._library = library
        self._links: dict[str, frozenset[str]] = {}
        titles = {key: title for title, key in library.titles()}
        self._names: dict[tuple[str, ...], list[tuple[int, str]]] = {}
        for name, key in [*library.titles(), *library.redirects()]:
            words = self._analyser.words(_QUALIFIER.sub("", name))
            if any(len(w) > 2 and w.isalpha() for w in set(words) - self._analyser.function_words):
                named = self._names.setdefault(tuple(self._analyser.stems(words)), [])
                place = len(named) if _QUALIFIER.search(name) or name != titles[key] else 0
                named.insert(place, (len("".join(words)), titles[key]))

    def link(self, text: str) -> Entities:
        words = self._analyser.tokens(text)
        stems = self._analyser.stems(words)
        mentions: Counter[str] = Counter()
        start = 0
        while start < len(words):
            for end in range(min(start + _LONGEST_NAME, len(words)), start, -1):
                if title := self._title(words[start:end], stems[start:end]):
                    mentions[title] += 1
                    break
            start = end
        support = mentions + Counter(
            title for source in mentions for title in mentions.keys() & self._links_of(source)
        )
        most = max(support.values(), default=1)
        return {title: count / most for title, count in support.items()}

    def _title(self, words: list[str], stems: list[str]) -> str:
        for letters, title in self._names.get(tuple(stems), ()):
            if abs(letters - len("".join(words))) <= _LONGEST_ENDING:
                return title
        return ""

    def _links_of(self, title: str) -> frozenset[str]:
        if title not in self._links:
            article = self._library.find(title)
            self._links[title] = frozenset(article.links if article else ()) - {title}
        return self._links[title]


def under(library: Library, roots: Iterable[str]) -> Callable[[str], bool]:
    """A test of whether an article is in a root category, or in one up to five levels below."""
    wanted = {_plain(root) for root in roots}
    parents = cache(library.parents)

    @cache
    def is_under(title: str) -> bool:
        article = library.find(title)
        level = set(article.categories if article else ())
        for _ in range(LEVELS + 1):
            if any({_plain(name), _plain(name.rpartition("/")[2])} & wanted for name in level):
                return True
            level = {parent for name in level for parent in parents(name)}
        return False

    return is_under


def _plain(category: str) -> str:
    name = category.replace("_", " ").strip().casefold()
    return re.sub(r"^(category|kategorie?|dbc):", "", name)
