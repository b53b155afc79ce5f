"""Find the sentences that say what a term is, and cut the term out of them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from math import sqrt

from reread.content import Passage
from reread.drafting.grammar import Grammar
from reread.drafting.restating import restated
from reread.drafting.statements import BLANK, stands_alone
from reread.drafting.vocabulary import Mention, Sentence, Term, Vocabulary

DEFINITION = 0.7
"""The least strength of a gap whose sentence defines its term."""
SUBJECT_OF_SUMMARY = 0.6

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
_FEWEST_CLUES_IN_TWO_SENTENCES = 6
_SENTENCE_BREAK = re.compile(r"[a-z]{2}\. [A-Z]")
_MOST_SYMBOLS = 4
_EMPTY_WORDS = {"type", "kind", "form", "special", "large", "small", "known", "referred", "term"}
_LEAST_CHANCE, _KEY_TERM = 0.002, 0.06
_AFTER_OPENING, _WEAKEST = 0.52, 0.3
_REAL_TERM = 0.3
_TAUGHT_HERE = 0.1
_SURE_TERM = 0.8
_FULL_DESCRIPTION = 7  # clues
_EXACT = 0.8
_NAME_INTRO = re.compile(
    r"^[ ,(]*(?:(?:also |often |sometimes )?(?:called|known as)|or|eller|även|oder|auch) "
    r"(?:the |an? )?"
)
_ABBREVIATION = re.compile(r" \(([A-Z]{2,6})s?\)")
_INDEFINITE = re.compile(r" (?:is an?|are(?! the| defined)|är (?:en|ett)|ist eine?) ")
_REVISITED = 0.2  # the share of its chance that a term keeps outside the section that teaches it
_ONE_OF_SEVERAL = re.compile(r"\b(?:and|or|och|eller|und|oder|as|like|including|\w+,\ \w+,) $|\($")
_MORE_FOLLOW = re.compile(r",? (?:and|or|och|eller|und|oder) |, \w+(?: \w+)?,|\)")
_OPENING_PHRASE = re.compile(r"[^,]+, |(?:When|If|Because|Since) ")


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
    is_exact: bool = False
    """Whether the stem defines the term so fully that it needs no choices."""
    other_names: tuple[str, ...] = ()
    """The synonyms and abbreviations that were cut from the stem with the term."""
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
        for mention in sentence.mentions:
            gap = _from_sentence(vocabulary, sentence, mention)
            if not (gap and gap.is_exact) and (plain := restated(vocabulary, sentence, mention)):
                gap = _from_sentence(vocabulary, plain, plain.mentions[0]) or gap
            if gap:
                gaps.append(gap)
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
        answer, place = next(spellings, name), (section, source.passage)
        others = _other_names(entry.name.removeprefix(name))
        yield Gap(
            term, answer, stem, None, 1, *place, clues, genus, is_exact=True, other_names=others
        )


def _from_sentence(vocabulary: Vocabulary, sentence: Sentence, mention: Mention) -> Gap | None:
    """Cut a term out of a sentence."""
    grammar, term = vocabulary.grammar, mention.term
    chance = _chance(sentence, term)
    if chance < _LEAST_CHANCE:
        return None
    before, article, after = _around(sentence.text, mention)
    strength = _defining_strength(grammar, before, after, chance)
    if strength and _is_incidental(vocabulary, sentence, term):
        return None
    strength = strength or _key_sentence_strength(grammar, sentence, mention, before, after)
    if not strength or grammar.dependent.match(f"{mention.spelling} "):
        return None
    own_words, defines = set(term.key.split()), strength >= DEFINITION
    describes = not before and bool(_INDEFINITE.match(after))
    fewest = _FEWEST_CLUES if defines else _FEWEST_CLUES_IN_KEY_SENTENCE
    if strength == DEFINITION or (describes and term.best < _SURE_TERM):
        fewest += 1
    if _SENTENCE_BREAK.search(before):
        fewest = _FEWEST_CLUES_IN_TWO_SENTENCES
    for ending in endings(grammar, after):
        stem = f"{before}{article}{BLANK}{ending}"
        clues = frozenset(vocabulary.content_words(before + ending))
        if own_words <= clues or len(clues - own_words - _EMPTY_WORDS) < fewest:
            continue
        symbols = len(_LONE_SYMBOL.findall(before + ending))
        if defines:  # a cut may have taken the definition away
            rated = _defining_strength(grammar, before, ending, chance) * (symbols <= _MOST_SYMBOLS)
        else:
            rated = strength * is_general(vocabulary, sentence, stem)
        if rated < _WEAKEST or not stands_alone(stem.replace("(n) ", " "), grammar):
            continue
        if defines and rated < 1 and mention.before_verb and grammar.remark.search(ending):
            continue
        is_exact = _is_exact(vocabulary, sentence, mention, rated, ending)
        if not is_exact and " " not in term.key and vocabulary.is_commonplace(term.key):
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
            is_exact=is_exact,
            other_names=_other_names(sentence.text[mention.end :].removesuffix(after)),
        )
    return None


def _is_incidental(vocabulary: Vocabulary, sentence: Sentence, term: Term) -> bool:
    """Whether a sentence has the form of a definition, but is an aside, a caption or a story."""
    if not vocabulary.has_verb(sentence.text):
        return True
    chance = term.best if sentence.is_summary else term.chances.get(sentence.section, 0)
    return vocabulary.language == "en" and chance < _TAUGHT_HERE


def _is_exact(
    vocabulary: Vocabulary, sentence: Sentence, mention: Mention, strength: float, ending: str
) -> bool:
    """Whether a sentence defines its term so fully that a student can be asked to type it."""
    grammar = vocabulary.grammar
    if any(_is_counterpart(other.term, mention.term) for other in sentence.mentions):
        return False
    if strength < _EXACT:
        return False
    if _INDEFINITE.match(ending) and strength < 1 and mention.before_verb:
        is_name = mention.spelling[0].isupper() and not grammar.has_free_order
        fewest = _FULL_DESCRIPTION - 2 * bool(grammar.restrictive.search(ending))
        fewest -= mention.term.best >= _SURE_TERM
        return not is_name and len(set(vocabulary.content_words(ending))) >= fewest
    return not grammar.inexact.match(ending)


def _is_counterpart(one: Term, other: Term) -> bool:
    """Whether two terms differ only in their first word, so that one suggests the other."""
    rest = one.key.split()[1:]
    is_pair = one is not other and bool(rest) and rest == other.key.split()[1:]
    return is_pair and one.best >= _SURE_TERM / 2


def _other_names(cut: str) -> tuple[str, ...]:
    """Read the names in what follows a term, as in " (EMF)" or ", also called voltage,"."""
    names = _ABBREVIATION.findall(cut)
    if intro := _NAME_INTRO.match(cut):
        listed = re.split(r",? or |, ", re.split(r"[()]", cut[intro.end() :])[0].strip(" ,"))
        names += [name.removeprefix("simply ").strip('"“”') for name in listed]
    return tuple(name for name in names if len(name) > 1)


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


def _key_sentence_strength(
    grammar: Grammar, sentence: Sentence, mention: Mention, before: str, after: str
) -> float:
    """Rate a sentence that doesn't define its term. Only a summary's are surely worth asking."""
    if not sentence.is_summary or mention.term.best < _REAL_TERM:
        return 0
    if _chance(sentence, mention.term) < _KEY_TERM or (before and grammar.has_free_order):
        return 0
    if _ONE_OF_SEVERAL.search(before) or _MORE_FOLLOW.match(after):
        return 0
    if not before and (mention.before_verb or after.startswith(" of ")):
        return SUBJECT_OF_SUMMARY
    return _AFTER_OPENING if mention.before_verb and _OPENING_PHRASE.fullmatch(before) else 0


def is_general(vocabulary: Vocabulary, sentence: Sentence, stem: str) -> bool:
    """Whether a stem from a summary states something plainly, in words and with a verb."""
    text = stem.replace("(n)", "")
    return (
        len(_LONE_SYMBOL.findall(text)) <= 1
        and not vocabulary.grammar.anecdotal.search(text)
        and vocabulary.has_verb(sentence.text)
    )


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
