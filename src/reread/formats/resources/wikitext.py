"""MediaWiki's markup as plain text. Templates can't be run, so only those in sentences are read."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import quote

import mwparserfromhell
from mwparserfromhell import nodes
from mwparserfromhell.wikicode import Wikicode

from reread.content import Resource, Skipped
from reread.formats.resources.articles import (
    DISAMBIGUATION,
    EMPTY,
    Category,
    ParsedRecord,
    heading,
    joined,
    why_no_reading,
)

ARTICLES, CATEGORIES = 0, 14

# Notes are half of an article's markup: dropping them first halves the time that parsing takes.
_NOTES = re.compile(
    r"<!--.*?(?:-->|\Z)|<ref\b[^<>]*/>|<ref\b[^<>]*>(?:[^<]++|<(?!/?ref\b))*+</ref\s*>"
    r"|<ref\b[^<>]*>",
    re.I | re.S,
)
_TABLE_EDGE = re.compile(r"^[ :]*\{\||^ *\|\}(?!\})", re.MULTILINE)
_SILENT_TAGS = frozenset(
    "ref references table gallery timeline imagemap score graph mapframe templatedata".split()  # noqa: SIM905
)
_AMBIGUOUS = re.compile(
    r"(?i)__DISAMBIG__|\{\{\s*(?:disambig|dab|disamb|hndis|geodis|(?:[\w -]+ )?disambiguation"
    r"(?: cleanup)?|set index(?: article)?|surname|given name|förgrening(?:ssida)?|gren"
    r"|\w*förgrening|begriffsklärung|homonymie|desambiguación|ujednoznacznienie)\s*[|}]"
)
_FIRST_VALUE = re.compile(
    r"nowrap|nobr|math|mvar|var|small|big|sc|smallcaps|em|strong|abbr|sub|sup|ill|as of|val"
    r"|quote|blockquote|zitat|citat|lang-.+|nihongo"
)
_SIGNS = {"ndash": "–", "mdash": "—", "snd": " – ", "spaced ndash": " – ", "nbsp": " ", "'s": "'s"}
_RANGE = frozenset(["to", "and", "or", "by", "-", "–", "x"])
_LEFTOVERS = re.compile(r"'{2,}|__[A-ZÄÖÜ_]+__| ?\((?:[\s,;]|or\b)*\)|(?<=\()[\s,;]+| (?=[,;] )")
_OTHER_WIKI = re.compile(r"[a-z]{2,3}(-[a-z-]+)?|simple")
_FORMULA = re.compile("\0(.*?)\0", re.DOTALL)


@dataclass(frozen=True)
class Site:
    """A wiki. `address` is what its articles' titles are added to; `namespaces` are its names."""

    address: str
    language: str
    namespaces: tuple[tuple[str, int], ...]

    @cached_property
    def _numbers(self) -> dict[str, int]:
        usual = {"file": 6, "image": 6, "bild": 6, "category": CATEGORIES}
        return usual | {name.casefold(): number for name, number in self.namespaces if name}

    def namespace(self, title: str) -> int:
        prefix, colon, _ = title.partition(":")
        return self._numbers.get(prefix.strip().casefold(), ARTICLES) if colon else ARTICLES

    def url(self, title: str) -> str:
        return self.address and self.address + quote(title.replace(" ", "_"), safe="/:(),!*")


def title_of(link: str) -> str:
    """A page's title from a link to it."""
    title = " ".join(html.unescape(link).partition("#")[0].replace("_", " ").split())
    return title[:1].upper() + title[1:]


def read_wikitext(site: Site, title: str, markup: str) -> ParsedRecord:
    is_category = site.namespace(title) == CATEGORIES
    if not is_category and (why := why_no_reading(title)):
        return Skipped(title, why)
    markup = _NOTES.sub("", markup)
    if not is_category and _AMBIGUOUS.search(markup):
        return Skipped(title, DISAMBIGUATION)
    renderer = _Renderer(site)
    text = renderer.text(mwparserfromhell.parse(_without_tables(markup), skip_style_tags=True))
    if is_category:
        return Category(title.partition(":")[2], tuple(renderer.categories))
    if not (text := joined(_blocks(text))):
        return Skipped(title, EMPTY)
    return Resource(
        id=title,
        title=title,
        text=text,
        url=site.url(title),
        language=site.language,
        categories=tuple(renderer.categories),
        links=tuple(renderer.links),
    )


def _without_tables(markup: str) -> str:
    """A table that a template closes has no end here, so it ends at the next heading."""
    kept = []
    for part in re.split(r"(?m)^(?===)", markup):
        depth = start = 0
        for edge in _TABLE_EDGE.finditer(part):
            if not depth:
                kept.append(part[start : edge.start()])
            depth = depth + 1 if edge[0].endswith("|") else max(depth - 1, 0)
            start = edge.end()
        kept.append("\n" if depth else part[start:])
    return "".join(kept)


def _blocks(text: str) -> Iterator[str]:
    """A single line break is a space, except before an item of a list."""
    pieces = _FORMULA.split(text)
    pieces[::2] = [_LEFTOVERS.sub("", piece) for piece in pieces[::2]]
    for block in re.split(r"\n\s*\n", "".join(pieces)):
        lines = (" ".join(line.split()) for line in re.split(r"\n(?=- )", block))
        yield "\n".join(re.sub("^(- )+", "- ", line) for line in lines if re.search(r"\w", line))


class _Renderer:
    """Collects links and categories while it renders."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self.links: dict[str, None] = {}
        self.categories: dict[str, None] = {}

    def text(self, code: Wikicode | None) -> str:
        return "".join(map(self._node, code.nodes)) if code else ""

    def _node(self, node: nodes.Node) -> str:
        match node:
            case nodes.Text():
                return str(node.value)
            case nodes.Wikilink():
                return self._link(node)
            case nodes.Template():
                return self._template(node)
            case nodes.Tag():
                return self._tag(node)
            case nodes.Heading():
                return f"\n\n{heading(max(node.level - 1, 1), self.text(node.title))}\n\n"
            case nodes.HTMLEntity():
                return html.unescape(str(node))
            case nodes.ExternalLink():
                return self.text(node.title) if node.brackets else str(node.url)
        return ""

    def _link(self, link: nodes.Wikilink) -> str:
        target = str(link.title).strip()
        prefix, colon, rest = target.partition(":")
        namespace = self._site.namespace(target)
        if namespace == CATEGORIES:
            self.categories[title_of(rest)] = None
        if namespace in (6, CATEGORIES) or (
            colon and not link.text and _OTHER_WIKI.fullmatch(prefix)
        ):
            return ""
        if namespace == ARTICLES and not (colon and prefix[:1] >= "a") and prefix:
            self.links.update(dict.fromkeys(filter(None, [title_of(target)])))
        return self.text(link.text or link.title).lstrip(":")

    def _template(self, template: nodes.Template) -> str:
        name = " ".join(str(template.name).lower().split())
        if name.startswith("formatnum:"):
            return name.partition(":")[2]
        is_measure, is_foreign = name in ("convert", "cvt"), name in ("lang", "transl", "langx")
        if not (
            is_measure or is_foreign or name in ("chem", "frac") or _FIRST_VALUE.fullmatch(name)
        ):
            return _SIGNS.get(name, "")
        values = [self.text(p.value).strip() for p in template.params if p.name.strip().isdigit()]
        if not values:
            return ""
        if is_measure:
            return " ".join(values[: 4 if _RANGE.intersection(values[1:2]) else 2])
        if name in ("chem", "frac"):
            return "".join(values) if name == "chem" else _fraction(values)
        if name == "val":
            named = {p.name.strip(): self.text(p.value).strip() for p in template.params}
            power = f"×10^{named['e']}" if "e" in named else ""
            return f"{values[0]}{power} {named.get('u') or named.get('ul', '')}".strip()
        return ("As of " if name == "as of" else "") + values[-1 if is_foreign else 0]

    def _tag(self, tag: nodes.Tag) -> str:
        name = str(tag.tag).strip().lower()
        if name in ("math", "chem", "ce"):
            return f"\0${' '.join(str(tag.contents).split())}$\0"
        if name in _SILENT_TAGS:
            return ""
        before = {"li": "- ", "br": " ", "sup": "^", "dd": " ", "hr": "\n\n"}.get(name, "")
        return before + self.text(tag.contents)


def _fraction(values: list[str]) -> str:
    *whole, top, bottom = ["1", *values] if len(values) == 1 else values
    return " ".join([*whole, f"{top}/{bottom}"])
