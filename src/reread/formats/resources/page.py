"""One page of HTML as a reading: its article, without the site around it."""

import re
from collections.abc import Iterator
from urllib.parse import unquote, urlsplit

from reread.content import Passage, Resource, Skipped
from reread.formats.books.html import main_content
from reread.formats.books.page import Walker
from reread.formats.books.stream import Heading
from reread.formats.io.xml import Element, text_of
from reread.formats.markup.html import parse_html
from reread.formats.resources.articles import (
    DISAMBIGUATION,
    EMPTY,
    Redirect,
    heading,
    joined,
    summary_of,
)

_FRAME = re.compile(
    r"(?i)(?:^| )(?:infobox\S*|hatnote|dablink|metadata|ambox|noprint|mw-references-wrap"
    r"|catlinks|shortdescription|subpages|printfooter|thumb|sidebar|comments?(?:-area|-list)?"
    r"|related(?:-\w+)?|share|sharing|social|advert\w*|ads?|newsletter|cookies?(?:-\w+)?|menu"
    r"|footer|siteSub)(?: |$)"
)
_BOXES = (
    ".//*[self::div or self::table or self::ul or self::span or self::sup]"
    "[@class or @id][not(@class='section')]"  # a section's id is made from its heading
)
_NOTES = (
    ".//aside | .//sup[contains(@class, 'ref')] | .//ol[contains(@class, 'references')]"
    " | .//div[div[contains(@style, 'clear:both')]/a[contains(@href, 'creativecommons')]]"
)
_AMBIGUOUS = (
    "//meta[@property='mw:PageProp/disambiguation']"
    " | //*[@id='disambigbox' or @id='disambig' or @id='Vorlage_Begriffsklärung']"
)
_COMMONS = re.compile(r"creativecommons\.org/(?:licenses/([a-z-]+)|publicdomain/zero)/(\d\.\d)")
_MOVED = re.compile(r"(?i)\s*0\s*;\s*url\s*=\s*['\"]?([^'\"#]+)")


def read_html(html: str, where: str, title: str = "") -> Resource | Redirect | Skipped:
    """The resource has no id yet, and its `url` is the one that the page gives itself."""
    root = parse_html(html, where)
    named = _first(root, "//meta[@property='og:title']/@content") or text_of(root.find(".//title"))
    if moved := _MOVED.match(_first(root, "//meta[@http-equiv='refresh']/@content")):
        return Redirect(title or named, _page_name(moved[1]))
    if root.xpath(_AMBIGUOUS):
        return Skipped(title or named, DISAMBIGUATION)
    licence = _licence(root)
    url = _first(root, "//link[@rel='canonical']/@href") or _first(
        root, "//a[contains(@class, 'external')][contains(@href, '?oldid=')]/@href"
    )
    categories = root.xpath("//*[@id='mw-normal-catlinks']//li")
    headline = next((text for h1 in root.iter("h1") if (text := text_of(h1)) in named and text), "")
    title = title or headline or named or text_of(root.find(".//h1")) or where
    body = _article(root)
    blocks = list(_blocks(body, title))
    if not (text := joined(block for block, _ in blocks)):
        return Skipped(title, EMPTY)
    links = body.xpath(".//a[@title][not(contains(@href, '//'))][not(starts-with(@href, '#'))]")
    return Resource(
        id="",
        title=title,
        text=text,
        summary=summary_of("\n".join(block for block, is_prose in blocks if is_prose) or text),
        url=url.partition("?oldid=")[0] if url.startswith(("http://", "https://")) else "",
        licence=licence,
        language=root.get("lang", ""),
        categories=tuple(map(text_of, categories)),
        links=tuple(dict.fromkeys(link.get("title", "") for link in links)),
    )


def _first(root: Element, path: str) -> str:
    return " ".join(str(next(iter(root.xpath(path)), "")).split())


def _page_name(address: str) -> str:
    return unquote(urlsplit(address).path.rpartition("/")[2]).removesuffix(".html")


def _licence(root: Element) -> str:
    """The one that the page declares, else the last that it names: a picture's comes earlier."""
    addresses = root.xpath("//*[contains(@rel, 'license')]/@href") or root.xpath("//a/@href")
    for address in reversed(addresses):
        if found := _COMMONS.search(address):
            return f"CC {found[1].upper()} {found[2]}" if found[1] else f"CC0 {found[2]}"
    return ""


def _article(root: Element) -> Element:
    """What a frame's name is on goes, unless it holds most of the page: then it is a wrapper."""
    wiki = root.xpath("//*[@id='mw-content-text']")
    main: Element = wiki[0] if wiki else main_content(root)
    most = len(text_of(main)) / 2
    frames = main.xpath(_NOTES)
    frames += [
        element
        for element in main.xpath(_BOXES)
        if _FRAME.search(f"{element.get('class', '')} {element.get('id', '')}")
    ]
    for element in frames:
        if len(text := text_of(element)) < most or wiki or not text:
            element.clear(keep_tail=True)
    return main


def _blocks(body: Element, title: str) -> Iterator[tuple[str, bool]]:
    """Each paragraph or heading, and whether it is prose."""
    for item in Walker("", lambda _: "").read(body):
        if isinstance(item, Passage):
            yield item.text, item.kind == "text"
        elif isinstance(item, Heading) and not item.role and item.title not in (title, ""):
            yield heading(max(item.level - 1, 1), item.title), False
