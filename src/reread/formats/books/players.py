"""Turn the videos and simulations that a book embeds into links, which load only on a click."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from reread.content import Passage
from reread.content.books import PLAY
from reread.formats.books.stream import MINOR, Heading, Item
from reread.formats.io.xml import Element
from reread.formats.markup.tex import escape, html_of, sanitise

_TAGS = ("{*}iframe", "{*}video", "{*}audio", "{*}embed")
_YOUTUBE = re.compile(r"https?://(?:www\.)?youtube(?:-nocookie)?\.com/embed/([\w-]{11})(?:\?|$)")


def players_in(elements: Iterable[Element]) -> Iterator[Passage]:
    """Give a passage with a link and no text for each player that has a web address."""
    for player in (found for element in elements for found in element.iter(*_TAGS)):
        is_hidden = player.get("hidden") is not None or player.get("width") in ("0", "1")
        if (url := _address(player)) and not is_hidden:
            title = " ".join(player.get("title", "").split()) or url
            link = f'<p><a href="{escape(url)}">{PLAY} {escape(title)}</a></p>'
            yield Passage("", "", html=sanitise(link))


def with_players(items: Iterable[Item]) -> list[Item]:
    """Add each player's link to the passage before it, or to the next if a heading precedes it."""
    found: list[Item] = []
    last, waiting = None, ""
    for item in items:
        if isinstance(item, Passage) and not item.text:
            waiting += item.html
        else:
            if isinstance(item, Passage) and item.kind in ("text", "list"):
                last = len(found)
            elif isinstance(item, Heading) and item.level != MINOR:
                last, waiting = None, ""
            found.append(item)
        if waiting and last is not None and isinstance(host := found[last], Passage):
            found[last] = replace(host, html=html_of(host) + waiting)
            waiting = ""
    return found


def _address(player: Element) -> str:
    """Give the web address that a player loads. YouTube's own page stands for its player."""
    for element in (player, *player.iter("{*}source")):
        url = (element.get("src") or element.get("data-src", "")).strip()
        url = f"https:{url}" if url.startswith("//") else url
        if video := _YOUTUBE.match(url):
            return f"https://www.youtube.com/watch?v={video[1]}"
        if url.lower().startswith(("http://", "https://")):
            return url
    return ""
