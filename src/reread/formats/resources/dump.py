"""MediaWiki XML dumps and exports, a page at a time."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lxml import etree

from reread.errors import InputError
from reread.formats.io.xml import XML_NAMESPACE, Element, name_of
from reread.formats.resources.articles import ParsedRecord, Redirect
from reread.formats.resources.streamed import StreamedFile
from reread.formats.resources.wikitext import ARTICLES, CATEGORIES, Site, read_wikitext, title_of
from reread.messages import Message

_LANGUAGE = f"{XML_NAMESPACE}lang"
_REDIRECT = re.compile(r"\s*#\w+\s*:?\s*\[\[([^\]|]+)")


class DumpPage(NamedTuple):
    site: Site
    title: str
    markup: str
    target: str


def read_pages(file: StreamedFile) -> Iterator[DumpPage]:
    """Articles, redirects and categories, each in its last revision."""
    site, markup, title = Site("", "", ()), "", ""
    with file.open() as stream:
        elements = etree.iterparse(
            stream,
            tag=("{*}siteinfo", "{*}revision", "{*}page"),
            resolve_entities=False,
            load_dtd=False,
            no_network=True,
        )
        try:
            for _, element in elements:
                if name_of(element) == "siteinfo":
                    site = _site(element)
                elif name_of(element) == "revision":
                    markup = element.findtext("{*}text") or ""
                else:
                    title = element.findtext("{*}title") or ""
                    namespace = element.findtext("{*}ns") or str(site.namespace(title))
                    if title and namespace.strip() in (str(ARTICLES), str(CATEGORIES)):
                        yield DumpPage(site, title, markup, _target(element, markup))
                    markup = ""
                element.clear()
                if name_of(element) == "page" and (root := element.getparent()) is not None:
                    del root[: root.index(element)]
        except etree.XMLSyntaxError as error:
            raise InputError(_damaged(file, error.lineno, title)) from None


def _damaged(file: StreamedFile, line: int | None, last_title: str) -> Message:
    if last_title:
        return Message(
            "{file} is cut short or damaged at line {line}, after the page {title!r}. "
            "Download or export it again.",
            file=file.path,
            line=line,
            title=last_title,
        )
    return Message(
        "{file} is cut short or damaged at line {line}. Download or export it again.",
        file=file.path,
        line=line,
    )


def parse(page: DumpPage) -> ParsedRecord:
    if page.target:
        return Redirect(page.title, title_of(page.target))
    return read_wikitext(page.site, page.title, page.markup)


def _site(info: Element) -> Site:
    front = info.findtext("{*}base") or ""
    address = re.match(r"https?://(.*?title=|.*?/wiki/|.*/)", front)
    root = info.getparent()
    return Site(
        address[0] if address else "",
        "" if root is None else root.get(_LANGUAGE, ""),
        tuple(
            (each.text or "", int(key))
            for each in info.iter("{*}namespace")
            if re.fullmatch(r"-?\d{1,9}", key := each.get("key", ""))
        ),
    )


def _target(page: Element, markup: str) -> str:
    """Older dumps mark a redirect without naming its target, or not at all."""
    mark, written = page.find("{*}redirect"), _REDIRECT.match(markup)
    if mark is None and not markup.lstrip()[:9].upper().startswith("#REDIRECT"):
        return ""
    return (mark is not None and mark.get("title")) or (written[1] if written else "")
