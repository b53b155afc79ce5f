"""Find the sentences that say what a term is, and cut the term out of them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from math import sqrt

from reread.content import Passage
from reread.drafting.grammar import Grammar
from reread.drafting.statements import BLANK, stands_alone
from reread.drafting.vocabulary import Mention, Sentence, Term, Vocabulary

DEFINITION = 0.7
"""The least strength of a gap whose sentence defines its term."""

_SYMBOL = r"\$[^$]{1,25}\$|(?![aA]\b)[A-Za-z]-?|[A-Z]\w|[Α-ω]\w{0,2}"
_OTHER_NAME = re.compile(
    r" \([^()\s]+(?: [^()\s]+){0,2}\)"
    r"| \((?:or|also|often|sometimes|plural|singular|abbrev|eller|även|oder|auch)[^()]*\)"
    r"|, (?:or|also called|also known as) [\w’ -]{3,30}(?:,|(?=\.$))"
    rf"| (?:{_SYMBOL})(?=[ ,.])|, \w{{1,3}}(?:,|(?=\.))"
)
"""A synonym, abbreviation or symbol after a term, which would give it away."""
_OPENING_QUOTES, _CLOSING_QUOTES = ('"', "“", "„", "”"), re.compile(r'^([.,]?)["”“]')
_LONE_SYMBOL = re.compile(r"(?<![\w’'-])(?:[b-zB-HJ-Z]|[Α-ω]\w*)(?![\w’'.-])|\d+|\$[^$]+\$")
_FEWEST_CLUES, _FEWEST_CLUES_IN_KEY_SENTENCE = 3, 5
_MOST_SYMBOLS = 4
_EMPTY_WORDS = {"type", "kind", "form", "special", "large", "small", "known", "referred", "term"}
_LEAST_CHANCE, _KEY_TERM = 0.002, 0.06
_WEAKEST = 0.3
_EVERYWHERE = 0.04  # a word in this share of all sentences is too easy to guess
_REAL_TERM = 0.25
_BEFORE_NAME = re.compile(r"(?:\b(?:is|are|called|termed|as|term)|[,—:]) ?$")
_REVISITED = 0.2  # the share of its chance that a term keeps outside the section that teaches it
_ONE_OF_SEVERAL = re.compile(r"\b(?:and|or|och|eller|und|oder|as|like|including|\w+,\ \w+,) $|\($")
_MORE_FOLLOW = re.compile(r",? (?:and|or|och|eller|und|oder) |, \w+(?: \w+)?,|\)")
_OPENING_PHRASE = re.compile(r"[^,]+, |(?:When|If|Because|Since) ")
_DEFINITE = re.compile(r"\b[Tt]he ((?>[\w’-]+)(?: (?!of\b)[\w-]+)?)\b(?! of)")
_MEASUREMENT = re.compile(r"\d[.,]\d|\d ?(?:m|kg|cm|km|N|V)\b")


@dataclass(frozen=True, eq=False)
class Gap:
    """A stem that asks for a term. `strength`, up to 1, is how surely it singles the term out.

    `clues` are the keys of the stem's content words, and `genus` that of the noun which says what
    kind of thing the term is. `article` is the class of the article before the blank, or None
    where the stem is a question that any form of a term can answer.
    """

    term: Term
    answer: str
    stem: str
    article: str | None
    strength: float
    section: int
    passage: Passage
    clues: frozenset[str]
    genus: str = ""
    support: float = 0
    """The share of the clues that another paragraph also says of the term, as of a key fact."""
    opposites: tuple[str, ...] = ()
    """The wrong choices, where the blank stands for a relation and not for the term."""

    @property
    def worth(self) -> float:
        """How well it deserves a place among its section's questions."""
        importance = sqrt(self.term.chances.get(self.section, 0))
        return self.strength + 0.25 * importance + 0.35 * self.support


def find_gaps(vocabulary: Vocabulary) -> list[Gap]:
    """Return every gap that the glossary and the sentences offer, several for some sentences."""
    gaps = list(_from_glossary(vocabulary))
    for sentence in vocabulary.sentences:
        if BLANK in sentence.text:
            continue
        found = [_from_sentence(vocabulary, sentence, mention) for mention in sentence.mentions]
        if any(gap and gap.strength > DEFINITION and gap.term.best >= _REAL_TERM for gap in found):
            found = [
                gap
                if gap and gap.strength >= DEFINITION
                else _from_sentence(vocabulary, sentence, mention, in_definition=True)
                for gap, mention in zip(found, sentence.mentions, strict=True)
            ]
        gaps += filter(None, found)
    return gaps


def _from_glossary(vocabulary: Vocabulary) -> Iterator[Gap]:
    """Ask for each glossary term that the text uses, in the section that teaches it."""
    grammar = vocabulary.grammar
    for entry in vocabulary.book.glossary:
        term = vocabulary.terms.get(vocabulary.normaliser.key(entry.name))
        definition = " ".join(entry.definition.split()).rstrip(".")
        if term is None or not stands_alone(f"A {BLANK} is one {definition}.", grammar):
            continue
        section = max(term.chances, key=term.chances.__getitem__)
        clues = frozenset(vocabulary.content_words(definition))
        own = [sentence for sentence in term.sentences if sentence.section == section]
        if not own or len(clues) < _FEWEST_CLUES:
            continue
        source = max(
            own, key=lambda sentence: (not sentence.is_summary, len(sentence.words & clues))
        )
        name = re.sub(r"\s*\([^()]*\)", "", entry.name)
        spellings = (spelling for spelling, _ in term.uses if spelling.lower() == name.lower())
        first, _, rest = definition.partition(" ")
        genus = vocabulary.leading_noun(rest if first.lower() in grammar.articles else definition)
        if first.lower() in grammar.articles:
            definition = f"{first.lower()} {rest}"
        stem = grammar.which_term.format(definition)
        yield Gap(term, next(spellings, name), stem, None, 1, section, source.passage, clues, genus)


def _from_sentence(
    vocabulary: Vocabulary, sentence: Sentence, mention: Mention, *, in_definition: bool = False
) -> Gap | None:
    """Cut a term out of a sentence. With `in_definition`, the sentence defines another term."""
    grammar, term = vocabulary.grammar, mention.term
    chance = _chance(sentence, term)
    if chance < _LEAST_CHANCE and not in_definition:
        return None
    before, article, after = _around(sentence.text, mention)
    if in_definition:
        strength = _defining_part_strength(vocabulary, sentence, mention, before, after)
    else:
        strength = _defining_strength(grammar, before, after, chance)
        strength = strength or _key_sentence_strength(grammar, sentence, mention, before, after)
    if not strength or grammar.dependent.match(f"{mention.spelling} "):
        return None
    own_words, defines = set(term.key.split()), strength >= DEFINITION
    fewest = _FEWEST_CLUES if defines or in_definition else _FEWEST_CLUES_IN_KEY_SENTENCE
    for ending in [after] if in_definition else endings(grammar, after):
        stem = f"{before}{article}{BLANK}{ending}"
        clues = frozenset(vocabulary.content_words(before + ending))
        if own_words <= clues or len(clues - own_words - _EMPTY_WORDS) < fewest:
            continue
        symbols = len(_LONE_SYMBOL.findall(before + ending))
        if defines:  # a cut may have taken the definition away
            rated = _defining_strength(grammar, before, ending, chance) * (symbols <= _MOST_SYMBOLS)
        elif in_definition:
            rated = strength * (symbols <= 1)
        else:
            rated = strength * generality(vocabulary, sentence, stem)
        if rated < _WEAKEST or not stands_alone(stem.replace("(n) ", " "), grammar):
            continue
        elsewhere = (other for other in term.sentences if other.passage is not sentence.passage)
        return Gap(
            term=term,
            answer=mention.spelling,
            stem=stem,
            article=mention.article,
            strength=rated,
            section=sentence.section,
            passage=sentence.passage,
            clues=clues,
            genus=_genus(vocabulary, before, ending) if defines else "",
            support=vocabulary.best_overlap(clues - own_words, elsewhere),
        )
    return None


def _chance(sentence: Sentence, term: Term) -> float:
    """Return the chance that a term is a key term here, or part of that where it is taught."""
    own = term.chances.get(sentence.section, 0)
    is_meant = " " in term.key or sentence.is_summary or own > 0
    return max(own, _REVISITED * term.best) if is_meant else 0


def _around(text: str, mention: Mention) -> tuple[str, str, str]:
    """Return the text before a term, its article and the text after, with no hint of the term."""
    before, after = text[: mention.opening], text[mention.end :]
    if before.endswith(_OPENING_QUOTES) and _CLOSING_QUOTES.match(after):
        before, after = before[:-1], _CLOSING_QUOTES.sub(r"\1", after)
    while other_name := _OTHER_NAME.match(after):
        after = after[other_name.end() :]
    article = text[mention.opening : mention.start]
    return before, f"{article[0]}(n) " if mention.article == "a" else article, after


def _defining_strength(grammar: Grammar, before: str, after: str, chance: float) -> float:
    for frame in grammar.frames:
        if chance >= frame.least and frame.after.match(after) and frame.follows(before):
            return frame.strength
    return 0


def _defining_part_strength(
    vocabulary: Vocabulary, sentence: Sentence, mention: Mention, before: str, after: str
) -> float:
    """Rate a term in another's definition, as "momentum" in "Impulse is change in momentum"."""
    is_listed = _ONE_OF_SEVERAL.search(before) or _MORE_FOLLOW.match(after)
    is_other_name = not before or _BEFORE_NAME.search(before)
    if is_listed or is_other_name or vocabulary.grammar.has_free_order:
        return 0
    term = mention.term
    is_everywhere = len(term.sentences) > _EVERYWHERE * len(vocabulary.sentences)
    is_easy = is_everywhere and term.chances.get(sentence.section, 0) < _KEY_TERM
    return 0 if is_easy or term.best < _REAL_TERM else 0.55


def _key_sentence_strength(
    grammar: Grammar, sentence: Sentence, mention: Mention, before: str, after: str
) -> float:
    """Rate a sentence that doesn't define its term: best as the subject, and in a summary."""
    term = mention.term
    chance = _chance(sentence, term) if " " in term.key else term.chances.get(sentence.section, 0)
    if chance < _KEY_TERM or (term.best < _REAL_TERM and not sentence.is_summary):
        return 0
    if before and grammar.has_free_order:
        return 0
    if _ONE_OF_SEVERAL.search(before) or _MORE_FOLLOW.match(after):
        return 0
    in_summary = 0.1 * sentence.is_summary
    if not before and (mention.before_verb or after.startswith(" of ")):
        return 0.5 + in_summary
    if mention.before_verb and _OPENING_PHRASE.fullmatch(before):
        return 0.42 + in_summary
    is_specific = " " in mention.term.key or sentence.is_summary
    return 0.3 + in_summary if is_specific and before and not after.startswith(" of ") else 0


def generality(vocabulary: Vocabulary, sentence: Sentence, stem: str) -> float:
    """Rate from 0 to 1 how surely a stem states something general, and not about one example."""
    text = stem.replace("(n)", "")
    symbols = len(_LONE_SYMBOL.findall(text))
    if symbols > sentence.is_summary or vocabulary.grammar.anecdotal.search(text):
        return 0
    if not vocabulary.has_verb(sentence.text):
        return 0
    if sentence.is_summary:
        return 1
    nouns = (vocabulary.content_words(phrase) for phrase in _DEFINITE.findall(text))
    particulars = sum(bool(words) and vocabulary.term_words.isdisjoint(words) for words in nouns)
    particulars += bool(_MEASUREMENT.search(sentence.passage.text))
    return (1, 0.75, 0)[min(particulars, 2)]


def endings(grammar: Grammar, after: str) -> Iterator[str]:
    """Yield the rest of the sentence, and then ever shorter parts of it that complete a clause."""
    yield after
    for cut in reversed(list(grammar.afterthought.finditer(after))):
        kept = after[: cut.start()]
        explains = cut[0].startswith(":") and cut.end() < len(after)  # the point may come after it
        if not kept or len(kept.split()) >= (10 if explains else 5):
            yield f"{kept}."


def _genus(vocabulary: Vocabulary, before: str, after: str) -> str:
    """Find the noun that says what kind of thing is defined: "unit" in "is the unit of force"."""
    if len(before) < len(after) and (lead := vocabulary.grammar.genus.match(after)):
        return vocabulary.leading_noun(after[lead.end() :])
    named = re.search(r"(\w+),? (?:called|known as|termed) $", before)
    if named and (noun := vocabulary.leading_noun(named[1])):
        return noun
    first, _, rest = before.partition(" ")
    return vocabulary.leading_noun(rest if first.lower() in vocabulary.grammar.articles else before)
