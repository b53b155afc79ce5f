"""Tokenise text with its capitals and punctuation kept, and give inflected forms one key."""

import re
import unicodedata
from collections.abc import Sequence

from reread.text.words import MARKS, UNSPACED, Analyser

_LETTERS = rf"(?:[^\W_{UNSPACED}]|[{MARKS}])+"
ADDRESS = re.compile(
    r"https?://[^\s)>\]]*[\w/]|[\w/-]{1,200}\.(?i:png|jpe?g|gif|svg|webp|tiff?|eps|pdf|mp[34])\b"
)
"""A web address, or the name of a picture or another attached file. No word in it is a term."""
_TOKEN = re.compile(
    rf"\$\$[^$]+\$\$|\$[^$\s](?:[^$]*[^$\s])?\$(?!\d)|\d+(?:[.,]\d+)+"
    rf"|(?=[\w/-]{{1,200}}+[.:]\S)(?:{ADDRESS.pattern})"
    r"|(?<![\w.])[A-Z]\. [a-z]{4,}\b"  # a species, such as E. coli
    rf"|{_LETTERS}(?:[-'’‐–]{_LETTERS})*(?:(?<=s)['’](?= \w))?|\S"
)
SENTENCE_ENDS = frozenset("\n.?!。।•")
_JOINT = re.compile(rf"(?<=[{UNSPACED}]) | (?=[{UNSPACED}])")
_POSSESSIVE = re.compile(r"['’]s?$")
_HYPHEN = re.compile(r"(?<=\w)[-‐–](?=\w)")
_ASIDE = re.compile(r"\s*\([^()]*\)")

# Stemmers for these languages also join "organ" with "organism", and "social" with
# "socialization". A book tells those apart, so only the plural is folded.
_PLURALS = {
    "en": (
        (r"(?<=..)ies$|(?<=..)ie$", "y"),
        (r"(?<=...)(um|ae)$", "a"),
        (r"(?<=...)(?:(?<=dri|eri|gli)|(?<=men))on$", "a"),
        (r"(?<=...[^s])i$", "u"),
        (r"(?<=..)(?:(?<=ch|sh|ss)es?|(?<=[xo])es|(?<!s)s(?:es?|is)?)$", ""),
    ),
    "es": ((r"ces$", "z"), (r"(?<=...)(es|[es])$", "")),
}
_LONGEST_PLURAL = 4  # the letters that any of those rules can replace
_ACCENTS = {"es": str.maketrans("áéíóú", "aeiou")}


def tokens(text: str) -> list[str]:
    """Words, numbers, whole formulas and marks. Where there are no spaces, each character."""
    return _TOKEN.findall(unicodedata.normalize("NFKC", text))


def joined(words: Sequence[str]) -> str:
    return _JOINT.sub("", " ".join(words))


def without_asides(name: str) -> str:
    """The term itself, where a glossary writes "electromotive force (emf)"."""
    return _ASIDE.sub("", name).strip(" .,:;") or name


def _unmarked(word: str) -> str:
    return _HYPHEN.sub(" ", _POSSESSIVE.sub("", word.lower()) or word)


class TermNormaliser:
    """Gives all forms of a term one key, by folding plurals or else by Snowball stemming."""

    def __init__(self, language: str) -> None:
        self.analyser = Analyser(language)
        self._rules = [(re.compile(old), new) for old, new in _PLURALS.get(language, ())]
        self._accents = _ACCENTS.get(language, {})

    def keys(self, words: Sequence[str]) -> list[str]:
        """The key of each word. That of a hyphenated word has a space in it."""
        plain = [word.lower() if word.isalpha() else _unmarked(word) for word in words]
        if not self._rules:
            return self.analyser.stems(plain)
        skip = self.analyser.function_words
        return [word if word in skip else self._singular(word) for word in plain]

    def key(self, name: str) -> str:
        return " ".join(self.keys(tokens(without_asides(name))))

    def _singular(self, word: str) -> str:
        word = word.translate(self._accents)
        start = max(len(word) - _LONGEST_PLURAL, 0)
        for pattern, ending in self._rules:
            if found := pattern.search(word, start):
                singular = word[: found.start()] + ending + word[found.end() :]
                # "Mores" is no form of "more", which would count as a mention of it.
                return word if singular in self.analyser.function_words else singular
        return word
