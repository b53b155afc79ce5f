"""What all sources share: which pages are readings, their text, summary and licence."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from reread.content import Resource, Skipped
from reread.content.resources import HEADING
from reread.messages import Message

LIST = Message("a list is no reading")
DISAMBIGUATION = Message("a disambiguation page is no reading")
EMPTY = Message("it has no text")

_LIST = re.compile(
    r"(Lists? of|Index of .* (articles|topics)$|(Outline|Glossary|Timeline|Bibliography) of "
    r"|List(a|or) över |Listen? (der|des|von|aller|[a-zäöü]+er) |Liste des? |Listes? d['u]"
    r"|Anexo:|Lista (de|di|dos|das) |Lijst van |Liste over |Luettelo |Список )"
)
_AMBIGUOUS = re.compile(
    r"\((disambiguation|olika betydelser|Begriffsklärung|homonymie|desambiguación"
    r"|ujednoznacznienie|disambigua|значения)\)$"
)
_REFERS = re.compile(
    r"[^\n.]{0,150} (?:(?:may|can|commonly|often) (?:also )?refers? to|kan (?:syfta på|avse)"
    r"|steht für|ist der (?:Familienn|N)ame folgender \w+) ?:\s*(?:\n|$)"
)
_APPARATUS = re.compile(
    "(?i)see also|references|notes|footnotes|notes and references|citations|sources|bibliography"
    "|further reading|external links|se även|referenser|noter|källor|fotnoter|externa länkar"
    "|vidare läsning|siehe auch|literatur|weblinks|einzelnachweise|anmerkungen|quellen"
)
_WIKIMEDIA = re.compile(
    r"https?://([\w-]+)\.(?:m\.)?"
    r"(wikipedia|wikibooks|wikiversity|wikivoyage|wikiquote|wikisource|wiktionary)\.org(?:/|$)"
)
_SENTENCE_END = re.compile(r"(?<=[^\WA-Z]{2}|.[)\"”])[.!?][\"”)]?(?= [^a-z]|$)|[。！？]")
_LONGEST_SUMMARY = 500


class Redirect(NamedTuple):
    """Another name for the article whose title is `target`."""

    title: str
    target: str


class Category(NamedTuple):
    name: str
    parents: tuple[str, ...]


ParsedRecord = Resource | Redirect | Category | Skipped
"""What one record of a source turns out to be."""


def why_no_reading(title: str, text: str = "") -> str:
    """Say why a page is no reading, or give an empty string if it is one."""
    if _LIST.match(title):
        return LIST
    return DISAMBIGUATION if _AMBIGUOUS.search(title) or _REFERS.match(text) else ""


def wikimedia_licence(url: str) -> str:
    """Give the licence of a page on a Wikimedia site, or an empty string for any other address."""
    if not (site := _WIKIMEDIA.match(url)):
        return ""
    return "CC BY-SA or GFDL" if site[2] == "wikipedia" else "CC BY-SA"


def heading(level: int, title: str) -> str:
    """The line for a heading. The outermost has level 1."""
    signs = "=" * min(level + 1, 6)
    return f"{signs} {' '.join(title.split())} {signs}"


def joined(blocks: Iterable[str]) -> str:
    """Paragraphs and headings as one text, without references or headings over nothing."""
    kept: list[str] = []
    pending: dict[int, str] = {}
    silent_below = 0
    for block in filter(None, blocks):
        if found := HEADING.fullmatch(block):
            level = len(found[1])
            if not silent_below or level <= silent_below:
                silent_below = level if _APPARATUS.fullmatch(found[2]) else 0
            pending = {above: line for above, line in pending.items() if above < level}
            pending[level] = block
        elif not silent_below:
            kept += [*pending.values(), block]
            pending = {}
    return "\n\n".join(kept)


def summary_of(text: str) -> str:
    """The first sentences of the first paragraph that reads as prose."""
    lines = [line for line in text[:10_000].split("\n") if line and not HEADING.match(line)]
    prose = (line for line in lines if len(line) > 40 and _SENTENCE_END.search(line))
    paragraph = " ".join(next(prose, " ".join(lines[:5])).split())
    if len(paragraph) <= _LONGEST_SUMMARY:
        return paragraph
    ends = [end.end() for end in _SENTENCE_END.finditer(paragraph) if end.end() <= _LONGEST_SUMMARY]
    if ends:
        return paragraph[: ends[-1]]
    return paragraph[: _LONGEST_SUMMARY - 1].rsplit(" ", 1)[0] + "…"
