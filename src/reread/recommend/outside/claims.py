"""Find what a reading teaches, and the sentence of it that proves so.

It teaches a concept if it, or the part to be read, is named after the concept or defines it.
"""

from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from functools import lru_cache
from textwrap import shorten
from typing import NamedTuple

from reread.concepts import TermNormaliser
from reread.concepts.normalisation import tokens, without_asides
from reread.content import Passage, Resource
from reread.content.resources import Part
from reread.linking.sentences import sentences
from reread.recommend.outside.values import Claim
from reread.text.cue_words import cue_words

_WORDS = range(7, 70)  # in a statement: fewer are a label, and more a fact box run together
_LONGEST_QUOTE = 320  # characters
_LEAD_IN = range(3, 6)  # tokens that may precede the subject, as in "In classical physics,"
_LONGEST_ASIDE = 8  # words between commas, as in ", also called a loop,"
_FEWEST_MENTIONS = 3  # in a part that defines a concept without being named after it
_SENTENCES_READ = 300
_ENDS = tuple('.!。)”"$')


class _Role(IntEnum):
    """How a sentence uses a term. A higher one proves more."""

    MENTION = 1
    SUBJECT = 2
    DEFINITION = 3


class _Sentence(NamedTuple):
    """A sentence as written, and its words without asides: in lower case, and as keys."""

    text: str
    words: list[str]
    keys: list[str]


class _Use(NamedTuple):
    role: _Role
    sentence: str


class Prover:
    """Reads texts in one language. In one without cue words, only names make claims."""

    def __init__(self, language: str) -> None:
        self._normaliser = TermNormaliser(language)
        self._cues = {kind: frozenset(words) for kind, words in cue_words(language).items()}
        self._articles = self._cues["definite"] | self._cues["indefinite"]
        self._sentences = lru_cache(maxsize=256)(self._read)

    def claims(self, item: Resource, part: Part, names: Mapping[str, str]) -> list[Claim]:
        """Prove what can be proved of these concepts, given by key. The title's comes first."""
        title = self._normaliser.key(item.title)
        headings = {self._normaliser.key(heading) for heading in part.headings}
        inner = {self._normaliser.key(p.headings[-1]): p for p in _within(item, part) if p.headings}
        found = []
        for key, name in names.items():
            if key == title:
                proof = self._best_use(key, [each.text for each in item.parts[:2]], _Role.MENTION)
            elif key in headings or key in inner:
                proof = self._best_use(key, [inner.get(key, part).text], _Role.SUBJECT)
            else:
                proof = self._definition(key, part.text)
            if proof:
                quote = shorten(proof, _LONGEST_QUOTE, placeholder=" …", break_on_hyphens=False)
                found.append(Claim(key, name, quote, is_subject=key == title))
        return sorted(found, key=lambda claim: not claim.is_subject)

    def _best_use(self, key: str, texts: Sequence[str], least: _Role) -> str:
        uses = [use for text in texts for use in self._uses(key, text) if use.role >= least]
        return max(uses, key=lambda use: use.role).sentence if uses else ""

    def _definition(self, key: str, text: str) -> str:
        """Give the sentence that defines a term, if the text goes on to use it."""
        uses = list(self._uses(key, text))
        if len(uses) < _FEWEST_MENTIONS:
            return ""
        return next((use.sentence for use in uses if use.role == _Role.DEFINITION), "")

    def _uses(self, key: str, text: str) -> Iterator[_Use]:
        wanted = key.split()
        for sentence in self._sentences(text) if wanted else ():
            for start, first in enumerate(sentence.keys):
                end = start + len(wanted)
                if first == wanted[0] and sentence.keys[start:end] == wanted:
                    role = self._role(sentence.words[:start], sentence.words[end:])
                    yield _Use(role, sentence.text)

    def _role(self, before: list[str], after: list[str]) -> _Role:
        cues = self._cues
        if before and before[-1] in self._articles:
            before = before[:-1]
        if self._is_named(before, after):
            return _Role.DEFINITION
        is_first = not before or (before[-1] in ",:" and len(before) in _LEAD_IN)
        if not is_first:
            return _Role.MENTION
        if after[:1] == [","] and "," in after[1 : _LONGEST_ASIDE + 2]:
            after = after[after.index(",", 1) + 1 :]
        verb, following = [*after, "", ""][:2]
        if verb in cues["referring"]:
            return _Role.DEFINITION
        if verb in cues["being"] and following in self._articles | cues["referring"]:
            return _Role.DEFINITION
        return _Role.SUBJECT

    def _is_named(self, before: list[str], after: list[str]) -> bool:
        """Tell if the term ends a phrase such as "is called ..." or "known as ..."."""
        cues = self._cues
        last_but_one, last = ["", "", *before][-2:]
        is_cued = last in cues["naming"] or (last in cues["as"] and last_but_one in cues["known"])
        return is_cued and not (after and after[0].isalnum())

    def _read(self, text: str) -> list[_Sentence]:
        """Split a text into its whole statements. Labels, questions and tables are none."""
        lines = (line for line in text.split("\n") if line.strip() and " | " not in line)
        pieces = [piece for line in lines for piece in sentences(Passage("", line))]
        found = []
        for piece in pieces[:_SENTENCES_READ]:
            piece = piece.lstrip("*-• ")
            if len(piece.split()) in _WORDS and piece.endswith(_ENDS):
                found.append(self._sentence(piece))
        return found

    def _sentence(self, text: str) -> _Sentence:
        written = tokens(without_asides(text))
        words, keys = [], []
        for word, key in zip(written, self._normaliser.keys(written), strict=True):
            for piece in key.split():  # a hyphenated word has several
                words.append(word.lower())
                keys.append(piece)
        return _Sentence(text, words, keys)


def _within(item: Resource, part: Part) -> list[Part]:
    """Give the pieces of an item that stand in a part, which may span several headings."""
    depth = len(part.headings)
    return [p for p in item.parts if p.headings[:depth] == part.headings and p.text in part.text]
