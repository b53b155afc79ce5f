"""Tidy a book's sentences, and tell which of them can be understood alone."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from reread.content import Passage
from reread.drafting.grammar import Grammar
from reread.formats.markup.tex import MATHS
from reread.linking.sentences import sentences

BLANK = "____"

_FEWEST_WORDS, _MOST_WORDS = 6, 52
_REFERENCE = re.compile(
    r"""\s*\((?:[\s,;]|and|see)*\)
    |\s*\([^()]*\b(?:1[5-9]\d\d|20\d\d|n\.d)[^()]*\)
    |\s*\((?:see|se|siehe|vgl|fig|abb|tab)[^()]*\)
    |\s*\((?:top|bottom|left|right|center|middle|inset|arrows?)(?:\ \w+)?\)
    |\s*\[\d[\d,–\s-]*\]""",
    re.IGNORECASE | re.VERBOSE,
)
_RUN_ON = re.compile(
    r"(?<=[a-z]{4}[.?]|[a-z]{3}\)\.) (?=[a-z]{4})"
)  # the next sentence lost its "Figure 3"
_BULLET = re.compile(r"^(?:[-•*]|\d+[.)]|\(?[a-z]\))\s+")
_LOOSE_MARK = re.compile(r" (?=[,.;:)](?:\s|$))|(?<=\() ")
_NOT_PROSE = re.compile(
    r"[=<>≤≥≈×∝+|`\\{}_^?!…@#*]|https?:|www\.|\([a-z\d]\)|\.”?\.|\w\.[A-Z][a-z]"
    r"|[a-z] (?:The|Each) [a-z]"
)
_DAMAGED_MATHS = re.compile(
    r"\d[−–-]\d+[a-zA-Z]|10[−–]\d|\b10[1-9]\d? ?(?:to|[A-Za-z]{1,2}\b)|¯|/\w+\d|Δ\w\w\d"
)
"""What is left of an exponent or a bar that lost its markup."""
_PLURAL = re.compile(r"\w\w[^su’\W](?<!i)s\b|\w(?:ae|[^aeiou]i|ia)\b| and |people|one\b|person")
_QUOTES = re.compile('["“”„]')


def statements(passage: Passage, grammar: Grammar) -> Iterator[str]:
    """Yield a passage's sentences, or their complete clauses, without bullets and citations.

    A sentence that only names what the one before it describes is joined to that one.
    """
    previous = ""
    for sentence in chain.from_iterable(map(_RUN_ON.split, sentences(passage))):
        plain = _BULLET.sub("", " ".join(sentence.split()))
        plain = _LOOSE_MARK.sub(
            "", _REFERENCE.sub("", plain) if "(" in plain or "[" in plain else plain
        )
        if passage.kind == "list" and plain[-1:].isalpha():
            plain += "."
        for clause in _clauses(plain, grammar):
            text = _without_opener(clause, grammar)
            yield _joined(previous, text, grammar)
            previous = text


def _clauses(sentence: str, grammar: Grammar) -> list[str]:
    clauses = grammar.clause_break.split(sentence)
    if len(clauses) != 2 or min(len(clause.split()) for clause in clauses) < _FEWEST_WORDS - 1:
        return [sentence]
    return [f"{clauses[0]}.", capitalised(clauses[1])]


def _joined(previous: str, sentence: str, grammar: Grammar) -> str:
    for start, plainer in grammar.names_previous if previous.endswith(".") else ():
        if found := start.match(sentence):
            return f"{previous} {found.expand(plainer)}{sentence[found.end() :]}"
    return sentence


def _without_opener(sentence: str, grammar: Grammar) -> str:
    """Leave out words such as "However," which only point back to the sentence before."""
    shorter = grammar.opener.sub("", sentence)
    if " and that " in shorter and sentence.removesuffix(shorter).endswith("that "):
        return sentence
    return capitalised(shorter) if sentence[:1].isupper() else shorter


def capitalised(text: str) -> str:
    """Begin with a capital, unless the first word has its own, as "mRNA" and "pH" do."""
    first = text.partition(" ")[0]
    return text[:1].upper() + text[1:] if first.islower() and first[0] < "ɐ" else text


@lru_cache(maxsize=16)  # a sentence is judged once for each of its terms
def stands_alone(stem: str, grammar: Grammar) -> bool:
    """Whether a stem is one whole sentence that needs nothing around it."""
    prose = MATHS.sub("x", stem.replace(BLANK, "X"))
    return (
        _FEWEST_WORDS <= len(prose.split()) <= _MOST_WORDS
        and prose[0].isupper()
        and prose.rstrip('"”“').endswith(".")
        and prose.count("(") == prose.count(")")
        and len(_QUOTES.findall(prose)) % 2 == 0
        and not _NOT_PROSE.search(prose)
        and not _DAMAGED_MATHS.search(prose)
        and not _lacks_antecedent(prose, grammar)
        and not grammar.dependent_start.match(prose)
        and not grammar.dependent.search(f" {prose.lower()}")
    )


def _lacks_antecedent(sentence: str, grammar: Grammar) -> bool:
    """Whether a plural pronoun comes before any plural, or any list, that it could stand for."""
    found = grammar.plural_pronoun.search(sentence)
    return bool(found and not _PLURAL.search(sentence, 0, found.start()))
