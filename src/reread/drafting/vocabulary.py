"""A book's terms, where its sentences mention them, and in which grammatical forms."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress, count
from math import log
from typing import NamedTuple

import numpy as np

from reread.arrays import Flags
from reread.concepts.cues import Cues
from reread.concepts.ranker import CandidateSet, Ranker
from reread.concepts.stream import TokenStream, in_summary
from reread.concepts.terms import Terms
from reread.content import Book, Passage
from reread.drafting.grammar import Grammar
from reread.drafting.languages import grammar_of
from reread.drafting.statements import capitalised, statements

TOKEN = re.compile(r"\$[^$]+\$|[^\W_]+(?:[-'’‐–][^\W_]+)*|\S")
_BETWEEN_ADJECTIVES = re.compile(r", (?=[\w-]+ \w)")
_COMMONPLACE, _FEWEST_COMMONPLACE = 0.02, 20  # a share and a count of sentences
_LEAST_CHANCE = 0.003
_DOUBTFUL, _EVERYDAY = 0.03, 40  # a chance below which a word that is used so often is no term
_NO_TERM = re.compile(
    r"^(?:term|word|name|consider\w*|(?:idea|concept|type|form|founder) of) "
    r"|^\d+s?$|[a-z]\d$| (?:\w\w?|due)$"
)
"""A phrase that only points to a term, or that ends in a symbol."""
_PREPOSITIONS_AND_ADVERBS = re.compile(r".{3,}ly|across|via|near|beyond|inside|outside")


@dataclass(eq=False)
class Term:
    """A phrase that may be a key term. `chances` holds how likely that is in each section."""

    key: str
    chances: dict[int, float]
    best: float
    """The highest of its chances."""
    uses: Counter[tuple[str, str]] = field(default_factory=Counter)
    """How often each spelling is a whole noun phrase after each class of article, or after none."""
    as_subject: Counter[tuple[str, str]] = field(default_factory=Counter)
    """How often each spelling begins a sentence with each word after it."""
    neighbours: Counter[str] = field(default_factory=Counter)
    sentences: list["Sentence"] = field(default_factory=list, repr=False)

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(self.key.split()) - {"of"}


class Mention(NamedTuple):
    """A term as a whole noun phrase. `opening` is where its article starts, if it has one."""

    term: Term
    opening: int
    start: int
    end: int
    article: str
    spelling: str
    """As it is written inside a sentence."""
    before_verb: bool


@dataclass(eq=False)
class Sentence:
    """A sentence, with the position of its section and the keys of its content words."""

    text: str
    section: int
    passage: Passage
    is_summary: bool
    number: int
    """Its place among the book's sentences."""
    borrows_subject: bool
    """Whether the subject of the sentence before it stands in place of its pronoun."""
    words: frozenset[str] = frozenset()
    mentions: list[Mention] = field(default_factory=list)


class Vocabulary:
    """The terms of one book by key, and its sentences of exposition in order."""

    def __init__(self, book: Book, language: str | None) -> None:
        stream = TokenStream(book, language)
        self.book, self.language = book, stream.language
        self.grammar: Grammar = grammar_of(stream.language)
        self.stream, self.normaliser = stream, stream.normaliser
        candidate_set = CandidateSet(stream)
        frequency = dict(zip(stream.keys, np.bincount(stream.word).tolist(), strict=False))
        self.terms = {
            key: Term(key, candidate.chances, best)
            for key, candidate in Terms(candidate_set, Ranker.shipped()).candidates.items()
            if (best := max(candidate.chances.values(), default=0)) >= _LEAST_CHANCE
            and not _NO_TERM.search(key)
            and (best >= _DOUBTFUL or frequency.get(key, 0) < _EVERYDAY)
        }
        for key, term in list(self.terms.items()) if self.grammar.has_free_order else ():
            noun, _, last = key.rpartition(" ")
            if noun and self.grammar.finite_verb.fullmatch(last):  # the ranker took the verb along
                self.terms.setdefault(noun, Term(noun, term.chances, term.best))
        self._prefixes = {
            key[: space.start()] for key in self.terms for space in re.finditer(" |$", key)
        }
        self._keys = dict(zip(stream.forms, stream.normaliser.keys(stream.forms), strict=True))
        cues = candidate_set.cues
        self._inside = _counts(stream, ~np.roll(stream.ends_sentence, 1) & (stream.zone > 1))
        self.verbs = _verbs(cues, self.grammar)
        self.content = {
            form
            for form in _counts(stream, cues.content)
            if not _PREPOSITIONS_AND_ADVERBS.fullmatch(form) or self._keys[form] in self.terms
        }
        for form in [form for form in self._keys if form.islower()]:  # a cut can put any word first
            self._keys.setdefault(capitalised(form), self._keys[form])
        self.content |= {capitalised(form) for form in self.content}
        self.sentences = list(self._read())
        counts = Counter(word for sentence in self.sentences for word in sentence.words)
        self.counts = counts
        self.idf = {word: log(1 + len(self.sentences) / n) for word, n in counts.items()}

    def best_overlap(self, words: frozenset[str], sentences: Iterable[Sentence]) -> float:
        """Return the largest share of these words, weighed by idf, that one sentence has."""
        weights = {word: self.idf.get(word, 0) for word in words}
        common = {sentence.words & words for sentence in sentences}
        shared = (sum(weights[word] for word in sorted(some)) for some in common)
        return max(shared, default=0) / (sum(sorted(weights.values())) or 1)

    def is_commonplace(self, word: str) -> bool:
        """Whether a word is in so many of the book's sentences that it points to no term."""
        return self.counts[word] >= max(_COMMONPLACE * len(self.sentences), _FEWEST_COMMONPLACE)

    def content_words(self, text: str) -> list[str]:
        """Return the key of each word that carries subject matter, with compounds taken apart."""
        keys = (self._keys[token] for token in TOKEN.findall(text) if token in self.content)
        return " ".join(keys).split()

    def has_verb(self, text: str) -> bool:
        """Whether a text has a finite verb, which a caption or a heading lacks."""
        return any(
            self.grammar.finite_verb.fullmatch(token)
            or (token in self.verbs and not token.endswith(("ing", "ed")))
            for token in TOKEN.findall(text)
        )

    def begins_with_verb(self, term: Term) -> bool:
        """Whether a phrase is a verb with its object, as headings such as "Measuring Time" are."""
        spelling, _ = next(iter(term.uses), ("", ""))
        first, _, rest = spelling.partition(" ")
        return bool(rest) and (first in self.verbs or first.endswith("ing"))

    def leading_noun(self, text: str) -> str:
        """Return the key of the noun that ends a text's first run of content words."""
        noun = ""
        for token in TOKEN.findall(_BETWEEN_ADJECTIVES.sub(" ", text[:80])):
            if token not in self.content or (noun and token.endswith(("ing", "ed"))):
                break
            noun = "" if token.endswith("ed") else self._keys[token]
        return noun

    def _read(self) -> Iterator[Sentence]:
        numbers = count()
        for position, section in enumerate(self.book.sections):
            for passage in section.passages:
                if passage.kind not in ("text", "list") or passage.role not in ("", "summary"):
                    continue
                is_summary = passage.role == "summary" or in_summary(passage)
                subject = ""
                for text in statements(passage, self.grammar):
                    pronoun = self.grammar.pronoun_subject.match(text) if subject else None
                    if pronoun:
                        text = subject + text[pronoun.end() :]
                    number = next(numbers)
                    sentence = Sentence(text, position, passage, is_summary, number, bool(pronoun))
                    self._find_mentions(sentence)
                    leading = [m for m in sentence.mentions if not m.opening and m.before_verb]
                    subject = text[: leading[-1].end] if leading else ""
                    yield sentence

    def _find_mentions(self, sentence: Sentence) -> None:
        found = list(TOKEN.finditer(sentence.text))
        tokens = [match[0] for match in found]
        keys = list(map(self._keys.get, tokens, tokens))
        content = compress(keys, map(self.content.__contains__, tokens))
        sentence.words = frozenset(" ".join(content).split())
        for first in compress(count(), map(self._prefixes.__contains__, keys)):
            key, last = keys[first], first
            while key in self._prefixes:
                if key in self.terms:
                    self._note(sentence, self.terms[key], found, first, last)
                last += 1
                if last == len(keys):
                    break
                key = f"{key} {keys[last]}"
        whole = [m for m in sentence.mentions if m.term.best >= 0.1 and " " in m.term.key]
        if not whole:
            return
        sentence.mentions = [
            mention
            for mention in sentence.mentions
            if not any(_is_within(mention, other) for other in whole)
        ]

    def _note(
        self, sentence: Sentence, term: Term, found: list[re.Match[str]], first: int, last: int
    ) -> None:
        """Record one use of a term, and keep it as a mention if it is a whole noun phrase."""
        before = found[first - 1][0] if first else ""
        after = found[last + 1][0] if last + 1 < len(found) else ""
        before_verb = after in self.verbs or bool(self.grammar.finite_verb.fullmatch(after))
        if self._is_noun_like(after) and not before_verb and len(after) > 2:
            return
        if self._modifies(before) or self._ends_in_verb(found[last][0], last - first):
            return
        article = self.grammar.articles.get(before.lower() if first == 1 else before, "")
        start, end = found[first].start(), found[last].end()
        spelling = sentence.text[start:end]
        if spelling.endswith(("’s", "'s")) or found[last][0] not in self.content:
            return
        if not first:
            spelling = self._as_inside(spelling, found[0][0])
        opening = found[first - 1].start() if article else start
        sentence.mentions.append(Mention(term, opening, start, end, article, spelling, before_verb))
        lead = first - 1 - bool(article)
        is_bare = lead < 0 or before in self.verbs or before.lower() in self.grammar.bare_after
        term.uses[spelling, article or ("" if is_bare else "other")] += 1
        term.neighbours[f"{found[lead][0].lower() if lead >= 0 else ''} _"] += 1
        term.neighbours[f"_ {after}"] += 1
        term.sentences.append(sentence)
        if not opening:
            term.as_subject[spelling, after] += 1

    def _is_noun_like(self, token: str) -> bool:
        """Whether the word after a term would make it part of a longer noun phrase."""
        if self.language == "de":
            return token in self.content and self._inside.get(token.lower(), 0) == 0
        return token in self.content

    def _modifies(self, token: str) -> bool:
        """Whether the word before a term belongs to its noun phrase."""
        if self.language == "de":
            is_adjective = token.islower() and token.endswith(("e", "en", "er", "es", "em"))
            return is_adjective and token in self.content and "genannt" not in token
        return (
            token in self.content
            and token not in self.verbs
            and token != "term"
            and token[-2:] != "’s"
        )

    def _ends_in_verb(self, last: str, words_before: int) -> bool:
        if self.language == "de":
            return words_before > 0 and last.islower()
        return self.grammar.has_free_order and words_before > 0 and last in self.verbs

    def _as_inside(self, spelling: str, first: str) -> str:
        """Take away a capital that only the start of the sentence gave."""
        lower = first[0].lower() + first[1:]
        keeps = self._inside.get(first, 0) > self._inside.get(lower, 0)
        is_german_noun = self.language == "de" and lower not in self._inside
        is_name = self.language != "de" and " " in spelling and spelling.istitle()
        if keeps or is_german_noun or is_name or not first[1:].islower():
            return spelling
        return lower + spelling[len(first) :]


def _is_within(part: Mention, whole: Mention) -> bool:
    """Whether a mention is part of a longer one, as "law" is of "law of motion"."""
    return part is not whole and whole.start <= part.start and part.end <= whole.end


def _counts(stream: TokenStream, chosen: Flags) -> dict[str, int]:
    """Count the chosen tokens by their spelling."""
    counts = np.bincount(stream.form[chosen], minlength=len(stream.forms)).tolist()
    return {form: n for form, n in zip(stream.forms, counts, strict=True) if n}


def _verbs(cues: Cues, grammar: Grammar) -> set[str]:
    """Find the words that the book uses mostly as verbs, with their forms that end in s."""
    stream = cues.stream
    after_modal = _counts(stream, np.roll(stream.among(grammar.modals), 1) & cues.content)
    as_noun = _counts(stream, np.roll(cues.article | cues.joining, 1))
    plain = {form for form, n in after_modal.items() if n >= as_noun.get(form, 0)}
    inflected = {form + ending for form in plain for ending in grammar.verb_endings}
    return {*_counts(stream, cues.verb), *plain, *(inflected - as_noun.keys())}
