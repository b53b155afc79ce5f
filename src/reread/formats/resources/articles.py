"""What makes a page a reading, and its summary."""

import re
from typing import NamedTuple

from reread.content import Resource, Skipped
from reread.content.resources import HEADING

LIST = "a list is no reading"
DISAMBIGUATION = "a disambiguation page is no reading"
EMPTY = "it has no text"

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
_SENTENCE_END = re.compile(r"(?<=[^\WA-Z]{2}|.[)\"”])[.!?][\"”)]?(?= [^a-z]|$)|[。！？]")
_LONGEST_SUMMARY = 500


class Redirect(NamedTuple):
    """Another name for the article whose title is `target`."""

    title: str
    target: str


class Category(NamedTuple):
    name: str
    parents: tuple[str, ...]


Entry = Resource | Redirect | Category | Skipped
"""What one record of a source turns out to be."""


def why_no_reading(title: str, text: str = "") -> str:
    """Empty for a reading."""
    if _LIST.match(title):
        return LIST
    return DISAMBIGUATION if _AMBIGUOUS.search(title) or _REFERS.match(text) else ""


def summary_of(text: str) -> str:
    """The first sentences of the first paragraph that reads as prose."""
    lines = [line for line in text[:10_000].split("\n") if line and not HEADING.match(line)]
    prose = (line for line in lines if len(line) > 60 and _SENTENCE_END.search(line))
    paragraph = " ".join(next(prose, " ".join(lines[:5])).split())
    if len(paragraph) <= _LONGEST_SUMMARY:
        return paragraph
    ends = [end.end() for end in _SENTENCE_END.finditer(paragraph) if end.end() <= _LONGEST_SUMMARY]
    if ends:
        return paragraph[: ends[-1]]
    return paragraph[: _LONGEST_SUMMARY - 1].rsplit(" ", 1)[0] + "…"
