"""What the drafter knows about the sentences of a language."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

Pattern = re.Pattern[str]


class Saying(StrEnum):
    """What a sentence does with a term."""

    NAMES = "names"  # "... is called a term"
    DEFINES = "defines"  # "A term is defined as ..."
    EQUATES = "equates"  # "A term is a ..."
    DESCRIBES = "describes"  # "A term occurs when ..."
    NAMES_IN_PASSING = "names in passing"  # "..., called a term, ..."
    CHARACTERISES = "characterises"  # "A term is caused by ..."
    USES = "uses"


class Frame(NamedTuple):
    """A way in which a sentence says what a term is, after Hearst's (1992) patterns.

    `before` must match at the end of the text before the term and its article, and `after` at the
    start of the text after the term.
    """

    before: Pattern
    after: Pattern
    saying: Saying

    def follows(self, text: str) -> bool:
        """Whether a text ends as the frame begins. Most frames need only look at its last words."""
        is_long = "^" in self.before.pattern or ".*" in self.before.pattern
        return bool(self.before.search(text, 0 if is_long else max(len(text) - 60, 0)))


@dataclass(frozen=True, eq=False)
class Grammar:
    """The patterns of one language. Those for two terms match the whole text between them."""

    articles: Mapping[str, str]
    """Each article, with the class of articles that the same nouns can follow."""
    frames: tuple[Frame, ...]
    opener: Pattern
    """Words that only tie a sentence to the one before it, and can be left out."""
    dependent_start: Pattern
    """How a sentence that can't be understood alone may begin."""
    plural_pronoun: Pattern
    """A word that needs a plural before it in the same sentence."""
    dependent: Pattern
    """What shows anywhere in a sentence, written in lower case, that it can't stand alone."""
    word_classes: Mapping[str, str]
    """Words, joined by spaces, whose number in a stem tells how good it is. Every language has
    the same classes."""
    afterthought: Pattern
    """Where a sentence goes on after it is complete."""
    clause_break: Pattern
    """Where a sentence can be split into two that are each complete."""
    pronoun_subject: Pattern
    """A pronoun at the start of a sentence that stands for the subject of the one before."""
    names_previous: tuple[tuple[Pattern, str], ...]
    """How a sentence that names what the one before describes begins, with a plainer start."""
    scales: tuple[str, ...]
    """Two opposite relations that can be asked for and a third that is neither, joined by " | "."""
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
    meanings: tuple[Pattern, ...]
    """Whole stems, in which the group `meaning` says what the blank is and can stand alone."""
    which_meaning: str
    which_term: str


def words(pattern: str) -> Pattern:
    """Compile a pattern that ignores case, and in which a space must be escaped."""
    return re.compile(pattern, re.IGNORECASE | re.VERBOSE)


def frame(before: str, after: str, saying: Saying) -> Frame:
    """Compile a `Frame`."""
    return Frame(re.compile(f"(?:{before})$", re.IGNORECASE), re.compile(after), saying)


START = "^"
CLAUSE_END = r"[.,;:—]| \(| – "
