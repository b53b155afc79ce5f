"""Read a category or a search of Wikipedia or another MediaWiki, by Wikimedia's rules."""

import json
import os
import re
from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit

from reread import net
from reread.content import Resource, Skipped
from reread.errors import InputError
from reread.formats.resources.articles import (
    DISAMBIGUATION,
    EMPTY,
    Category,
    ParsedRecord,
    Redirect,
    joined,
    why_no_reading,
    wikimedia_licence,
)
from reread.formats.resources.wikitext import ARTICLES, CATEGORIES, Site, title_of
from reread.messages import Message
from reread.text.language import NAMES

PAUSE = 0.35
"""Seconds between one reply and the next request: under 200 requests a minute."""

TRIES = 7

_CATEGORY = re.compile(r"(?i)(category|kategori[ea]?|cat[eé]gor[ií][ae]|luokka|категория):")
_HITS_FOR_A_WORD, _HITS_FOR_A_PHRASE = 3, 2  # a single word has more namesakes
_NO_WORD = re.compile(r"[^\w'’]+")
_LATER = ("maxlag", "ratelimited", "readonly")
# A formula comes as its symbols, each on an indented line, and then as TeX.
_FORMULA = re.compile(r"\n(?: *\n| .*\n)*? +\{\\(?:display|text)style (.*)\}\n *\n?")
_PAGE = {
    "prop": "extracts|categories|links|pageprops",
    "explaintext": "1",
    "exsectionformat": "wiki",
    "clshow": "!hidden",
    "cllimit": "500",
    "plnamespace": "0",
    "pllimit": "500",
    "ppprop": "disambiguation",
    "redirects": "1",
}


def category_at(url: str, client: net.Client) -> tuple[str, Site, str] | None:
    """The API, the wiki and the title, if the address is a category's."""
    parts = urlsplit(url)
    before, wiki, title = unquote(parts.path).partition("/wiki/")
    root = f"{parts.scheme}://{parts.netloc.replace('.m.wiki', '.wiki')}"
    api, address = f"{root}{before}/w/api.php", f"{root}{before}/wiki/"
    if not wiki and "/index.php" in parts.path:
        before, _, title = unquote(parts.path).partition("/index.php")
        title = title[1:] or parse_qs(parts.query).get("title", [""])[0]
        api, address = f"{root}{before}/api.php", f"{root}{before}/index.php?title="
    site, title = Site(net.shown(address), "", ()), title_of(title)
    if _CATEGORY.match(title):
        return api, site, title
    if ":" in title and wikimedia_licence(url):  # only the wiki knows its word for "category"
        pages = _pages(next(_query(client, api, {"titles": title})))
        return (api, site, title) if pages and pages[0].get("ns") == CATEGORIES else None
    return None


def wikipedia_in(language: str) -> tuple[str, Site]:
    """Give the API and the site of a language's Wikipedia, or of the mirror in REREAD_WIKIPEDIA."""
    root = os.environ.get("REREAD_WIKIPEDIA", "").rstrip("/")
    if not root and language not in NAMES:
        raise InputError(Message("The book's language is not known. Set it, and search again."))
    root = root or f"https://{language}.wikipedia.org"
    return f"{root}/w/api.php", Site(net.shown(f"{root}/wiki/"), "", ())


class Crawl:
    """Fetches a wiki's articles by title. `share` tells how far the listing of titles has come."""

    def __init__(self, client: net.Client, api: str, site: Site) -> None:
        self._client, self._api, self._site = client, api, site
        self.share = 0.0

    def fetch(self, title: str | Category) -> ParsedRecord:
        if isinstance(title, Category):
            return title
        if why := why_no_reading(title):
            return Skipped(title, why)
        page: dict[str, Any] = {"links": [], "categories": []}
        for reply in _query(self._client, self._api, _PAGE | {"titles": title}):
            if redirects := reply.get("redirects"):
                return Redirect(title, redirects[-1]["to"])
            for part in _pages(reply):
                page |= {
                    k: page[k] + v if k in ("links", "categories") else v for k, v in part.items()
                }
        if "disambiguation" in page.get("pageprops", {}):
            return Skipped(title, DISAMBIGUATION)
        if "missing" not in page and "extract" not in page:
            raise InputError(
                Message(
                    "{address} gives no text, since the wiki lacks the TextExtracts "
                    "extension. Save its pages with Special:Export, and add that file.",
                    address=net.shown(self._api),
                )
            )
        lines = _FORMULA.sub(lambda tex: f"${tex[1]}$", page.get("extract", "")).split("\n")
        if not (text := joined(" ".join(line.split()) for line in lines)):
            return Skipped(title, EMPTY)
        return Resource(
            id=title,
            title=title,
            text=text,
            url=self._site.url(title),
            categories=tuple(_bare(each["title"]) for each in page["categories"]),
            links=tuple(each["title"] for each in page["links"] if each["ns"] == ARTICLES),
        )


class CategoryCrawl(Crawl):
    """Gives the titles of articles, level by level, and the categories that it passes."""

    def __init__(self, client: net.Client, api: str, site: Site, title: str, depth: int) -> None:
        super().__init__(client, api, site)
        self._title, self._depth = title, depth

    def __iter__(self) -> Iterator[str | Category]:
        waiting, met, empty = deque([(self._title, 0)]), {_bare(self._title)}, True
        while waiting:
            category, level = waiting.popleft()
            self.share = 1 - (len(waiting) + 1) / len(met)
            asked = {"list": "categorymembers", "cmtitle": category, "cmlimit": "500"}
            for reply in _query(self._client, self._api, asked):
                for member in reply.get("categorymembers", []):
                    empty, name = False, _bare(member["title"])
                    if member["ns"] == ARTICLES:
                        yield member["title"]
                    elif member["ns"] == CATEGORIES:
                        yield Category(name, (_bare(category),))
                        if level < self._depth and name not in met:
                            met.add(name)
                            waiting.append((member["title"], level + 1))
        if empty:
            raise InputError(
                Message(
                    "{address} is empty. Check the category's name.",
                    address=self._site.url(self._title),
                )
            )


class SearchCrawl(Crawl):
    """Gives the titles that the wiki's own search puts first for each term."""

    def __init__(self, client: net.Client, api: str, site: Site, terms: Sequence[str]) -> None:
        super().__init__(client, api, site)
        self._terms = terms

    def __iter__(self) -> Iterator[str]:
        for done, term in enumerate(self._terms):
            self.share = done / len(self._terms)
            words = _NO_WORD.sub(" ", term).split()  # other signs are the search's own operators
            hits = _HITS_FOR_A_WORD if len(words) == 1 else _HITS_FOR_A_PHRASE
            asked = {"list": "search", "srsearch": " ".join(words), "srlimit": str(hits)}
            if words:
                reply = next(_query(self._client, self._api, asked | {"srprop": ""}))
                yield from (hit["title"] for hit in reply.get("search", [])[:hits])


def _query(client: net.Client, api: str, asked: dict[str, str]) -> Iterator[dict[str, Any]]:
    """Each part of a reply, for as long as the wiki says that there is more."""
    asked = {"action": "query", "format": "json", "maxlag": "5"} | asked
    places: list[dict[str, str]] = [{}]
    while True:
        reply = _json(client.get(api, asked | places[-1], busy=_says_later))
        if "error" in reply or not ("query" in reply or "batchcomplete" in reply):
            why = reply.get("error", {}).get("info", Message("it doesn't answer as MediaWiki does"))
            raise InputError(
                Message(
                    "{address} can't be used: {why}. Check the address.",
                    address=net.shown(api),
                    why=why,
                )
            )
        yield reply.get("query", {})
        if "continue" not in reply:
            return
        if reply["continue"] in places:
            raise InputError(
                Message(
                    "{address} gives the same reply over again. Try again later.",
                    address=net.shown(api),
                )
            )
        places.append(reply["continue"])


def _json(reply: net.Reply) -> dict[str, Any]:
    try:
        found = json.loads(reply.data)
    except ValueError:
        return {}
    return found if isinstance(found, dict) and isinstance(found.get("error", {}), dict) else {}


def _says_later(reply: net.Reply) -> bool:
    return _json(reply).get("error", {}).get("code") in _LATER


def _pages(reply: dict[str, Any]) -> list[dict[str, Any]]:
    pages = reply.get("pages", [])
    return list(pages.values() if isinstance(pages, dict) else pages)


def _bare(category: str) -> str:
    return category.partition(":")[2]
