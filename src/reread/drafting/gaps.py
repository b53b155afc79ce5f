"""Cut a term out of every sentence that can stand alone, good or poor, for the ranker to judge."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from reread.drafting.grammar import Grammar, Saying
from reread.drafting.restating import restated
from reread.drafting.statements import BLANK, stands_alone
from reread.drafting.vocabulary import Mention, Sentence, Term, Vocabulary

KINDS = ("definition", "use", "relation")

_SYMBOL = r"\$[^$]{1,25}\$|(?![aA] )[A-Za-z]-?|[A-Z]\w|[b-df-hj-np-tv-xz]{2}|[Α-ω]\w{0,2}"
_OTHER_NAME = re.compile(
    r" \([^()\s]+(?: [^()\s]+){0,2}\)"
    r"| \((?:or|also|often|sometimes|plural|singular|abbrev|eller|även|oder|auch)[^()]*\)"
    r"|, (?:or|also called|also known as) [\w’ -]{3,30}(?:,|(?=\.$))"
    rf"| (?:{_SYMBOL})(?=[ ,.])|, \w{{1,3}} ?(?:,|(?=\.))"
)
"""A synonym, abbreviation or symbol after a term, which would give it away."""
_OPENING_QUOTES, _CLOSING_QUOTES = ('"', "“", "„", "”"), re.compile(r'^([.,]?)["”“]')
_NAME_INTRO = re.compile(
    r"^[ ,(]*(?:(?:also |often |sometimes )?(?:called|known as)|or|eller|även|oder|auch) "
    r"(?:the |an? )?"
)
_RUN_IN_HEADING = re.compile(r" (?:The|An?|Each|Every|In|When|If|For|No) ")
_ABBREVIATION = re.compile(r" \(([A-Z]{2,6})s?\)")
_GOES_ON = re.compile(r" \d| [IVX]+\b|[’']")  # the term is only part of a name
_CLAIMS = re.compile(r" (?:suggests|argues|asserts|says|proposes|states) that")
_NEXT_CELL = re.compile(r" [A-Z][a-z]")
_FEWEST_CLUES = 2
_KEY_TERM, _SOME_CHANCE = 0.12, 0.1
"""The least chance of being a key term: for one that a sentence only uses, and for one that is
asked for outside the sections that teach it."""


@dataclass(frozen=True, eq=False)
class Gap:
    """A sentence with a blank for a term, or for a relation that is stated of the term.

    `clues` are the keys of the stem's content words, and `genus` that of the noun which says what
    kind of thing the term is. `article` is the class of the article before the blank, or None
    where any form of a term fits.
    """

    term: Term
    answer: str
    stem: str
    article: str | None
    saying: Saying
    sentence: Sentence
    clues: frozenset[str]
    genus: str = ""
    before_verb: bool = False
    is_restated: bool = False
    is_shortened: bool = False
    other_names: tuple[str, ...] = ()
    """The synonyms and abbreviations that were cut from the stem with the term."""
    opposites: tuple[str, ...] = ()
    """The wrong choices, where the blank stands for a relation and not for the term."""

    @property
    def defines(self) -> bool:
        return self.saying is not Saying.USES

    @property
    def kind(self) -> str:
        """Which of `KINDS` it is. Each is judged by a model of its own."""
        return "relation" if self.opposites else "definition" if self.defines else "use"


def find_gaps(vocabulary: Vocabulary) -> Iterator[Gap]:
    """Yield every gap that the glossary and the sentences offer, several for some sentences."""
    yield from _from_glossary(vocabulary)
    for sentence in vocabulary.sentences:
        if BLANK in sentence.text:
            continue
        for mention in sentence.mentions:
            if sentence.section not in mention.term.chances and mention.term.best < _SOME_CHANCE:
                continue
            if gap := _from_sentence(vocabulary, sentence, mention):
                yield gap
            plain = restated(vocabulary, sentence, mention)
            if plain and (gap := _from_sentence(vocabulary, plain, plain.mentions[0], True)):
                yield gap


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
        if not own or len(clues) < _FEWEST_CLUES or term.words <= clues or BLANK in definition:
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
        yield Gap(
            term=term,
            answer=next(spellings, name),
            stem=grammar.which_term.format(definition),
            article=None,
            saying=Saying.DEFINES,
            sentence=source,
            clues=clues,
            genus=genus,
            other_names=_other_names(entry.name.removeprefix(name)),
        )


def _from_sentence(
    vocabulary: Vocabulary, sentence: Sentence, mention: Mention, is_restated: bool = False
) -> Gap | None:
    """Cut a term out of a sentence, and keep as much of the rest as stands alone."""
    grammar, term = vocabulary.grammar, mention.term
    before, article, after = _around(sentence.text, mention)
    chance = term.best if sentence.is_summary else term.chances.get(sentence.section, 0)
    is_key = chance >= _KEY_TERM and (
        sentence.is_summary or not vocabulary.is_commonplace(term.key)
    )
    may_be_used = is_key and not (before and grammar.has_free_order)
    if not may_be_used and _saying(grammar, before, after) is Saying.USES:
        return None
    is_no_noun = vocabulary.language == "de" and not before and mention.spelling.islower()
    is_table_row = not before and vocabulary.language != "de" and _NEXT_CELL.match(after)
    is_author = " " not in term.key and mention.spelling.istitle() and _CLAIMS.match(after)
    if is_no_noun or is_table_row or is_author or _GOES_ON.match(after):
        return None
    for ending in endings(grammar, after):
        whole = f"{before}{sentence.text[mention.opening : mention.end]}{ending}"
        if not stands_alone(whole, grammar):
            continue
        clues = frozenset(vocabulary.content_words(before + ending))
        saying = _saying(grammar, before, ending)
        if term.words <= clues or len(clues - term.words) < _FEWEST_CLUES + (saying is Saying.USES):
            continue
        return Gap(
            term=term,
            answer=mention.spelling,
            stem=f"{before}{article}{BLANK}{ending}",
            article=mention.article,
            saying=saying,
            sentence=sentence,
            clues=clues,
            genus="" if saying is Saying.USES else _genus(vocabulary, before, ending),
            before_verb=mention.before_verb,
            is_restated=is_restated,
            is_shortened=ending != after,
            other_names=_other_names(sentence.text[mention.end :].removesuffix(after)),
        )
    return None


def _other_names(cut: str) -> tuple[str, ...]:
    """Read the names in what follows a term, as in " (EMF)" or ", also called voltage,"."""
    names = _ABBREVIATION.findall(cut)
    if intro := _NAME_INTRO.match(cut):
        listed = re.split(r",? or |, ", re.split(r"[()]", cut[intro.end() :])[0].strip(" ,"))
        names += [name.removeprefix("simply ").strip('"“”') for name in listed]
    return tuple(name for name in names if len(name) > 1)


def _around(text: str, mention: Mention) -> tuple[str, str, str]:
    """Return the text before a term, its article and the text after, with no hint of the term."""
    before, after = text[: mention.opening], text[mention.end :]
    if before.endswith(_OPENING_QUOTES) and _CLOSING_QUOTES.match(after):
        before, after = before[:-1], _CLOSING_QUOTES.sub(r"\1", after)
    while other_name := _OTHER_NAME.match(after):
        after = after[other_name.end() :]
    if not before and _RUN_IN_HEADING.match(after):
        after = f":{after}"
    article = text[mention.opening : mention.start]
    return before, f"{article[0]}(n) " if mention.article == "a" else article, after


def _saying(grammar: Grammar, before: str, after: str) -> Saying:
    for frame in grammar.frames:
        if frame.after.match(after) and frame.follows(before):
            return frame.saying
    return Saying.USES


def endings(grammar: Grammar, after: str) -> Iterator[str]:
    """Yield the rest of the sentence, and then ever shorter parts of it that complete a clause."""
    yield after
    for cut in reversed(list(grammar.afterthought.finditer(after))):
        kept = after[: cut.start()]
        explains = cut[0].startswith(":") and cut.end() < len(after)  # the point may come after it
        is_verb = grammar.has_free_order and len(kept.split()) == 1  # the verb comes last
        is_whole = not kept or cut.end() == len(after) or is_verb
        if is_whole or len(kept.split()) >= (10 if explains else 5):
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
