"""What the drafter knows about the sentences of a language."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

Pattern = re.Pattern[str]


class Frame(NamedTuple):
    """A way in which a sentence says what a term is, after Hearst's (1992) patterns.

    `before` must match at the end of the text before the term and its article, and `after` at the
    start of the text after the term. `strength`, up to 1, is how surely the rest of the sentence
    singles the term out. `least` is the chance of being a key term that the phrase needs.
    """

    before: Pattern
    after: Pattern
    strength: float
    least: float

    def follows(self, text: str) -> bool:
        """Whether a text ends as the frame begins. Most frames need only look at its last words."""
        is_long = "^" in self.before.pattern or ".*" in self.before.pattern
        return bool(self.before.search(text, 0 if is_long else max(len(text) - 60, 0)))


@dataclass(frozen=True)
class Grammar:
    """The patterns of one language. Those for two terms match the whole text between them."""

    articles: Mapping[str, str]
    """Each article, with the class of articles that the same nouns can follow."""
    frames: tuple[Frame, ...]
    opener: Pattern
    """Words that only tie a sentence to the one before it, and can be left out."""
    dependent: Pattern
    """What shows that a sentence can't be understood alone."""
    anecdotal: Pattern
    """What shows that a sentence tells of one case, or says too little, unless it defines."""
    remark: Pattern
    """What shows that a sentence in the form of a definition only comments on its subject."""
    restrictive: Pattern
    """What narrows "is a kind of thing" down to one thing, as "that" and "used to" do."""
    inexact: Pattern
    """How a definition goes on, after its term, when it may describe other things too."""
    afterthought: Pattern
    """Where a sentence goes on after it is complete."""
    clause_break: Pattern
    """Where a sentence can be split into two that are each complete."""
    pronoun_subject: Pattern
    """A pronoun at the start of a sentence that stands for the subject of the one before."""
    names_previous: tuple[tuple[Pattern, str], ...]
    """How a sentence that names what the one before describes begins, with a plainer start."""
    scales: tuple[tuple[str, ...], ...]
    """Two opposite relations that can be asked for, and a third that is neither."""
    unasserted: Pattern
    """What shows, before such a relation, that it is supposed, denied or not a verb at all."""
    finite_verb: Pattern
    modals: frozenset[str]
    """Words that an infinitive follows."""
    verb_endings: tuple[str, ...]
    bare_after: frozenset[str]
    """Words after which a noun that needs an article would have one."""
    has_free_order: bool
    """Whether case and word order hide a term's role, so that only a subject can be asked for."""
    adjective: Pattern
    genus: Pattern
    """The start of a definition, up to the words that say what kind of thing the term is."""
    synonym: Pattern
    other_name: Pattern
    """What shows, between two synonyms, that they are surely names for one thing."""
    hypernym: Pattern
    sibling: Pattern
    which_term: str


def words(pattern: str) -> Pattern:
    """Compile a pattern that ignores case, and in which a space must be escaped."""
    return re.compile(pattern, re.IGNORECASE | re.VERBOSE)


def frame(before: str, after: str, strength: float, least: float) -> Frame:
    """Compile a `Frame`."""
    return Frame(re.compile(f"(?:{before})$", re.IGNORECASE), re.compile(after), strength, least)


START = "^"
CLAUSE_END = r"[.,;:—]| \(| – "
