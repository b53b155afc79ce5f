"""The use cases' counts and messages, as a page says them."""

import re
from collections.abc import Mapping

from reread.messages import Translator, later

_COMMAND = re.compile(r"(?<!\S)--[a-z]|`reread |reread add ")
_OTHER_WAY = re.compile(r", or [^,.]*`reread [^`]*`")
_SENTENCE_END = re.compile(r"(?<=\.)\s+(?=[A-Z`])|\n")
_THINGS = {
    "sections": later("Sections"),
    "questions": later("Questions"),
    "topics": later("Topics"),
    "books": later("Books"),
    "students": later("Students"),
    "answers": later("Answers"),
}
_OTHERS = {
    "answers to unknown questions": later("Answers left out, since their question is unknown"),
    "responses marked by key": later("Responses marked with the bank’s key"),
    "unmarked responses": later("Responses that couldn’t be marked"),
}


def without_commands(message: str) -> str:
    """A message less its advice for the command line. The page offers a field or link instead."""
    sentences = _SENTENCE_END.split(_OTHER_WAY.sub("", message))
    return " ".join(s for s in sentences if not _COMMAND.search(s)).strip()


def counted(_: Translator, counts: Mapping[str, int]) -> list[tuple[str, str]]:
    """Such as ("Questions", "3 new, 57 known")."""
    found: dict[str, list[str]] = {}
    for what, n in counts.items():
        state, _space, thing = what.partition(" ")
        states = {
            "new": _.plural("{n} new", "{n} new", n),
            "changed": _.plural("{n} changed", "{n} changed", n),
            "known": _.plural("{n} already there", "{n} already there", n),
            "removed": _.plural("{n} removed", "{n} removed", n),
        }
        if n and state in states and thing in _THINGS:
            found.setdefault(_(_THINGS[thing]), []).append(states[state])
        elif n:
            found[_(_OTHERS[what]) if what in _OTHERS else what.capitalize()] = [str(n)]
    return [(thing, ", ".join(parts)) for thing, parts in found.items()]
