"""Number a chapter's figures, tables and examples, and word the links that cite them.

OpenStax counts each kind through a chapter. It moves the sets of exercises to the chapter's end,
one kind of set after another, so their figures come last.
"""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from reread.formats.io.xml import Element, name_of

_KINDS = ("figure", "table", "example", "equation")
_NOUNS = {
    "en": _KINDS,
    "es": ("figura", "tabla", "ejemplo", "ecuación"),
    "pl": ("ilustracja", "tabela", "przykład", "równanie"),
}


class Target(NamedTuple):
    """What a link can cite. `anchor` is the id of the passage in which it starts."""

    name: str
    is_numbered: bool
    anchor: str


Targets = dict[tuple[str, str], Target]
"""Targets by their module's file and their id."""


def classes(element: Element) -> set[str]:
    return set(f"{element.get('class', '')} {element.get('type', '')}".split())


def holds_only_exercises(section: Element) -> bool:
    """Whether a section is a set of exercises, which unlike teaching has a class."""
    kinds = " ".join(classes(section))
    teaches = any(word in kinds for word in ("summary", "objectives", "key-"))
    in_examples = len(section.findall(".//{*}example//{*}exercise"))
    return bool(kinds) and not teaches and len(section.findall(".//{*}exercise")) > in_examples


def targets_in(modules: Mapping[str, Element], chapter: str, language: str) -> Targets:
    """Name the targets in a chapter's modules. Without the chapter's number, none is numbered."""
    language = language[:2] if language[:2] in _NOUNS else "en"
    nouns = dict(zip(_KINDS, _NOUNS[language], strict=True))
    in_print: dict[str, list[tuple[str, Element]]] = {"": []}
    for path, document in modules.items():
        for part in document.iterfind("{*}content/*"):
            is_moved = name_of(part) == "section" and holds_only_exercises(part)
            found = part.iter(*(f"{{*}}{kind}" for kind in _KINDS))
            place = in_print.setdefault(part.get("class", "") if is_moved else "", [])
            place += [(path, element) for element in found]
    counts, targets = Counter[str](), Targets()
    for path, element in (pair for place in in_print.values() for pair in place):
        kind = name_of(element)
        is_numbered = bool(chapter) and _is_numbered(element)
        counts[kind] += is_numbered
        name = f"the {kind}" if language == "en" else nouns[kind]
        if is_numbered:
            name = f"{nouns[kind].capitalize()} {chapter}.{counts[kind]}"
        if own := element.get("id"):
            targets[path, own] = Target(name, is_numbered, _anchor(element))
    return targets


def _is_numbered(element: Element) -> bool:
    """An equation's number isn't shown beside it, so it would be no help in a link."""
    has_own_label = element.find("{*}label") is not None
    return not (name_of(element) == "equation" or has_own_label or "unnumbered" in classes(element))


def _anchor(element: Element) -> str:
    start = None
    if name_of(element) == "example":
        start = next(element.iter("{*}para"), None)
    elif name_of(element) == "equation":
        start = next(element.iterancestors("{*}para"), None)
    return (element if start is None else start).get("id", "")
