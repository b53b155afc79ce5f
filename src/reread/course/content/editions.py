"""Tell which question or section of a new file is which of the course's."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from difflib import SequenceMatcher
from functools import cache
from html import unescape
from typing import Generic, TypeVar

from reread.content import Exercise, Section
from reread.text.language import function_words

T = TypeVar("T")

_TOKEN = re.compile(r"[^\W_]+|[+*/=<>^]|-(?=\s*\d)")
_PART_LETTER = re.compile(r"(?m)^\(?[a-h][.)] ")
_ALT_TEXT = re.compile(r'alt="([^"]+)"')
_RARE_WORDS, _CANDIDATES, _COMMON = 12, 5, 200
_LABEL = re.compile(
    r"^(?:q|question|task|exercise|problem|fråga|frage|uppg(?:ift)?|aufg(?:abe)?|nr)?[ ._]*0*(?=\d)"
)
_PART = re.compile(r"^(\d+)(?:[ ._(-]*([a-z]))?[.)]?$")
_NUMBER = re.compile(r"[^\W\d]{0,2}[ ._-]?\d{1,3}(?:[ .]?[a-z]|\.\d{1,2})?")
_QUESTION_WORDS = (
    "following statement statements true false correct incorrect best example describes "
    "choose select match pair solve calculate simplify evaluate answer "
    "följande påstående påståenden sant falskt rätt stämmer välj para lös beräkna "
    "folgenden folgende aussage aussagen richtig falsch wahr trifft wähle löse berechne"
)
"""These frame a question, and say nothing of its subject."""
_RESEMBLANCE = 0.4


def words(text: str) -> tuple[str, ...]:
    """Without what exports change: case, spacing and punctuation. Operators count."""
    return tuple(_TOKEN.findall(unicodedata.normalize("NFKC", text).casefold().replace("−", "-")))


def content_words(text: str) -> frozenset[str]:
    """The words that tell a question's subject."""
    return frozenset(words(text)) - _framing_words()


@cache
def _framing_words() -> frozenset[str]:
    return frozenset(_QUESTION_WORDS.split()).union(*map(function_words, ("en", "sv", "de")))


def wording(question: Exercise) -> Hashable:
    """The same for two questions that have the same text and choices, in any order."""
    rows = tuple(sorted(words(part.text) for part in question.parts))
    return words(question.text), frozenset(map(words, question.choices)), rows


def loose_name(name: str) -> str:
    """The same for 7, Q7, q 07 and Question 7, and for 2a and 2 a)."""
    return _PART.sub(r"\1\2", _LABEL.sub("", " ".join(name.casefold().split())))


def is_number(name: str) -> bool:
    """Whether an id is of the kind that every quiz has, such as 7, Q7 or 2a."""
    return bool(_NUMBER.fullmatch(loose_name(name)))


def overlap(one: Iterable[str], other: Iterable[str]) -> float:
    first, second = set(one), set(other)
    return len(first & second) / max(len(first | second), 1)


class Pairing(Generic[T]):
    """Pairs new items, by position, with old ones, by key. Each step sees only the unpaired."""

    def __init__(self, old: Mapping[int, T], new: Sequence[T]) -> None:
        self.old, self.new = dict(old), dict(enumerate(new))
        self.pairs: dict[int, int] = {}

    def by(
        self,
        mark: Callable[[T], Hashable],
        fits: Callable[[T, T], bool] = lambda old, new: True,
        *,
        unique: bool = False,
    ) -> "Pairing[T]":
        """Pair those with an equal, non-empty mark. With `unique`, only if no other has it."""
        marked: dict[Hashable, list[int]] = {}
        for key, item in self.old.items() if self.new else ():
            marked.setdefault(mark(item), []).append(key)
        for position, item in list(self.new.items()) if marked else ():
            keys = marked.get(own, []) if (own := mark(item)) else []
            fitting = (key for key in keys if fits(self.old[key], item))
            found = next(fitting, None)
            if found is not None and not (unique and next(fitting, None)):
                keys.remove(found)
                self._pair(position, found)
        return self

    def by_likeness(
        self, text: Callable[[T], Iterable[str]], likeness: Callable[[T, T], float]
    ) -> "Pairing[T]":
        """Pair the most alike first. Only those that share rare words are compared."""
        holders: dict[str, list[int]] = {}
        for key, item in self.old.items() if self.new else ():
            for word in set(text(item)):
                holders.setdefault(word, []).append(key)
        scored = []
        for position, item in self.new.items() if holders else ():
            lists = [holders[word] for word in sorted(set(text(item))) if word in holders]
            rare = sorted(lists, key=len)[:_RARE_WORDS]
            votes = Counter(key for keys in rare if len(keys) <= _COMMON for key in keys)
            for key, _ in votes.most_common(_CANDIDATES):
                scored.append((-likeness(self.old[key], item), position, key))
        for score, position, key in sorted(scored):
            if score and position in self.new and key in self.old:
                self._pair(position, key)
        return self

    def _pair(self, position: int, key: int) -> None:
        self.pairs[position] = key
        del self.new[position], self.old[key]


def pair_sections(old: Mapping[int, Section], new: Sequence[Section]) -> dict[int, int]:
    """A printed number alone says little: a new section shifts all those after it."""
    vocabulary: dict[int, frozenset[str]] = {}

    def text(section: Section) -> frozenset[str]:
        if id(section) not in vocabulary:
            vocabulary[id(section)] = frozenset(words(" ".join(p.text for p in section.passages)))
        return vocabulary[id(section)]

    def likeness(one: Section, other: Section) -> float:
        shared = overlap(text(one), text(other))
        return shared if shared >= 0.4 else 0

    return (
        Pairing(old, new)
        .by(lambda s: (s.title, *(p.text for p in s.passages)))
        .by(lambda s: words(s.title), lambda a, b: likeness(a, b) > 0, unique=True)
        .by_likeness(text, likeness)
        .by(lambda s: (s.id, words(s.title)), lambda a, b: overlap(text(a), text(b)) > 0.15)
        .pairs
    )


def pair_copies(old: Mapping[int, Exercise], new: Sequence[Exercise]) -> Pairing[Exercise]:
    """Pair the questions that have the same text and choices. Ids and keys only settle ties."""
    return (
        Pairing(old, new)
        .by(lambda e: (e.id, e.text, e.choices))
        .by(lambda e: (wording(e), e.answers, e.html))
        .by(wording, unique=True)
    )


def pair_edits(pairing: Pairing[Exercise]) -> Pairing[Exercise]:
    """Also pair those that differ by a typo, a choice or a few words."""
    pairing.by(lambda e: words(e.text), _shares_choices, unique=True)
    return pairing.by_likeness(lambda e: words(e.text), _edit_of)


def pair_questions(old: Mapping[int, Exercise], new: Sequence[Exercise]) -> Pairing[Exercise]:
    """Pair the questions of two versions of one bank, in which an id allows a larger edit."""
    pairing = pair_copies(old, new).by(lambda e: e.id, resembles)
    pairing.by(lambda e: e.id, _is_read_more_fully)
    return pair_edits(pairing.by(_characters, _is_read_more_fully, unique=True))


def _characters(question: Exercise) -> str:
    """Join the letters, digits and operators of a question's own text and choices.

    They stay the same when a book is read again with its scripts marked, or with lettered lines
    as parts rather than choices.
    """
    text = "\n".join([question.text.removeprefix(question.instruction), *question.choices])
    return "".join(words(_PART_LETTER.sub("", text).replace("^", "")))


def _is_read_more_fully(old: Exercise, new: Exercise) -> bool:
    """Whether `new` only adds its group's instruction, marks of layout, or pictures' alt text."""
    if old.instruction not in ("", new.instruction):
        return False
    if old.answers and new.answers and old.answers != new.answers:
        return False
    own = _characters(new)
    for alt in _ALT_TEXT.findall(new.html) if own != _characters(old) else ():
        own = own.replace(_characters(Exercise("", unescape(alt))), "", 1)
    return own == _characters(old)


def resemblance(one: Exercise, other: Exercise) -> float:
    """The share of their content words that two questions have in common, or 0 if it is low.

    Other numbers or mostly other choices make another question, however alike the rest is.
    """
    first, second = content_words(one.text), content_words(other.text)
    if words(one.text) == words(other.text):
        return float(_no_other_choices(one, other))
    numbers = [{word for word in own if word.isdecimal()} for own in (first, second)]
    if (all(numbers) and numbers[0] != numbers[1]) or not _no_other_choices(one, other):
        return 0
    shared = overlap(first, second)
    return shared if shared >= _RESEMBLANCE else 0


def resembles(one: Exercise, other: Exercise) -> bool:
    return resemblance(one, other) > 0


def is_close(stored: Exercise, given: Exercise) -> bool:
    """Whether `given` is more likely an edit of `stored` than another question."""
    return resembles(stored, given) or _edit_of(stored, given) > 0 or is_shortened(stored, given)


def is_shortened(whole: Exercise, short: Exercise) -> bool:
    """Whether all that `short` says is in `whole`, as when a header is cut off or abridged."""
    opening = words(short.text)[:-1]
    own = content_words(short.text)
    is_cut = len(opening) > 2 and words(whole.text)[: len(opening)] == opening
    is_marked_as_cut = short.text.rstrip().endswith(("…", "..."))
    return (is_cut and is_marked_as_cut) or (bool(own) and own <= content_words(whole.text))


def _shares_choices(one: Exercise, other: Exercise) -> bool:
    rows = [{words(part.text) for part in question.parts} for question in (one, other)]
    return _no_other_choices(one, other) and 2 * len(rows[0] & rows[1]) >= min(map(len, rows))


def _no_other_choices(one: Exercise, other: Exercise) -> bool:
    """Many questions read "Which is true?". Results may list only the choices that were made."""
    first, second = set(map(words, one.choices)), set(map(words, other.choices))
    return 2 * len(first & second) >= min(len(first), len(second))


def _edit_of(one: Exercise, other: Exercise) -> float:
    """Other numbers or another key make another question, however alike the rest is."""
    first, second = words(one.text), words(other.text)
    keys = [set(map(words, exercise.answers)) for exercise in (one, other)]
    if (all(keys) and keys[0] != keys[1]) or not _no_other_choices(one, other):
        return 0
    matcher = SequenceMatcher(None, first, second, autojunk=False)
    edits = [
        ("".join(first[a:b]), "".join(second[c:d]))
        for step, a, b, c, d in matcher.get_opcodes()
        if step != "equal"
    ]
    if not edits or not all((old + new).isalpha() for old, new in edits):
        return 0
    if len(edits) <= 2 and all(_is_typo(*edit) for edit in edits) and len(first) > 3:
        return 1
    same_key = all(keys) and one.kind != "truefalse"
    return matcher.ratio() if same_key and matcher.ratio() >= 0.8 else 0


def _is_typo(old: str, new: str) -> bool:
    """One letter added, dropped or changed, or letters swapped, in a word that is long enough."""
    extra, missing = Counter(new) - Counter(old), Counter(old) - Counter(new)
    alike = SequenceMatcher(None, old, new).ratio() >= 0.66
    return max(len(old), len(new)) >= 3 and alike and max(extra.total(), missing.total()) <= 1
