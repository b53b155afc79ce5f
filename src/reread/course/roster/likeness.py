"""Compare students' names and ids. Nothing here says that two are one child."""

import re
from functools import lru_cache

from reread.store.person import folded, unaccented

_COUNTED = re.compile(r"[^\W\d]{0,10}[ ._-]?0*\d{1,3}")
_PLAIN_NUMBER = re.compile(r"0*\d{1,3}")


def is_a_name(written: str) -> bool:
    """Whether an id is only a name, which two children may share."""
    return not re.search(r"[\d@]", written)


def is_counted(written: str) -> bool:
    """Whether an id is of the kind that each class gives out anew, such as 7 or s07."""
    return bool(_COUNTED.fullmatch(written))


def is_plain_number(written: str) -> bool:
    """Whether an id is no more than a place in a class list."""
    return bool(_PLAIN_NUMBER.fullmatch(written))


def loose_id(written: str) -> str:
    """The same for an id before and after a spreadsheet has dropped its leading zeros."""
    plain = folded(written)
    return (plain.lstrip("0") or "0") if plain.isdecimal() else plain


@lru_cache(maxsize=65_536)
def name_words(name: str) -> frozenset[str]:
    """A name's words without their order, case and accents."""
    return frozenset(re.findall(r"[^\W\d_]+", unaccented(name)))


def names_agree(one: str, other: str) -> bool | None:
    """Whether one name is the other, or a shorter form of it. None if either is missing."""
    first, second = name_words(one), name_words(other)
    if not (first and second):
        return None
    return _is_within(first, second) or _is_within(second, first)


def _is_within(short: frozenset[str], full: frozenset[str]) -> bool:
    initials = {word[0] for word in full - short}
    return bool(short & full) and short - full <= initials


def likenesses(name: str, *ids: str) -> set[frozenset[str]]:
    """The names that someone may go by: their own, an id that is a name, or their address's."""
    found = {name_words(name)}
    for written in ids:
        if is_a_name(written):
            found.add(name_words(written))
        elif "@" in written and len(words := name_words(written.partition("@")[0])) > 1:
            found.add(words)
    return found - {frozenset()}


_CLASS = re.compile(
    r"(?<![^\W_])(?:\d{1,2}[a-h]|(?:class|period|group|klasse?|gruppe?)[ _-]?(?:\d{1,2}|[a-h]))"
    r"(?![^\W_])"
)


def classes_in(*names: str) -> set[str]:
    """The classes that the names of files or quizzes spell out, such as "7b" or "period2"."""
    found = (mark for name in names for mark in _CLASS.findall(name.casefold()))
    return {re.sub("[ _-]", "", mark) for mark in found}
