"""Restate a definition that is given in passing, so that it stands without its sentence.

"It begins at a promoter, a sequence that binds the enzyme" gives "A promoter is a sequence that
binds the enzyme". Only English is restated, since elsewhere case and word order would change.
"""

import re
from dataclasses import replace

from reread.drafting.forms import head
from reread.drafting.statements import capitalised
from reread.drafting.vocabulary import Mention, Sentence, Vocabulary

_TAUGHT_HERE = 0.06  # the least chance of being a key term of the section
_SHORT_FORM = r"(?: \([^()]{1,40}\))?"
_DEFINING = (
    r"is|are|refers? to|means|occurs? when|describes|involves|(?:suggests|states|holds|says) that"
)
_RELATIVE = re.compile(rf"({_SHORT_FORM}), which ((?:{_DEFINING}) .+)")
_MAIN_CLAUSE = re.compile(rf"({_SHORT_FORM}) ((?:(?:is|are) (?:an?|the|defined)|refers? to) .+)")
_ASIDE = re.compile(
    r"^(?:just as|while|whereas|although|unlike|as|like)\b[^,]+, $|, (?:and|but) $", re.IGNORECASE
)
"""What may stand before a definition and takes nothing from it."""
_TERM_USED = re.compile(r" to (?:describe|refer to|mean|denote) (.+)")
_SETTING = re.compile(rf"({_SHORT_FORM}), (?:in which|whereby) (.+)")
_APPOSITION = re.compile(
    rf"({_SHORT_FORM})(?:, defined as |, meaning |, or |, |—|: )((?:an?|the) .+)"
    rf"|({_SHORT_FORM})(?:, defined as |, or (?=\w+ing |\w+ \w+ed )|"
    r"—(?=(?:\w+ ){1,3}(?:that|who|for) ))(.+)"
    r"|() \(((?!e\.g|i\.e|such|like|which|also|or |and |as |in |see|from|with|for )"
    r"[a-z][^()]{25,})\)"
)
_NAMED = re.compile(r"\b(an? (?:[\w-]+ ){0,2}[\w-]+),? (?:called|known as|termed) $")
_NAMED_GOES_ON = re.compile(rf"({_SHORT_FORM}),? (?:which|that) (.+)")
_MAY_DEFINE = re.compile(r"[,—:]| \(| (?:is|are|refers?|to|which|that) ")
_CLAUSE = re.compile(r" (?:that|which|who|whose|where|when) ")
_END = re.compile(
    r"[—;]|\.$|, (?:is|are|was|were|has|have|can|may|will|which|but|while|whereas|so|because|"
    r"(?:and|or) (?:an?|the|it|they|is|are|[\w -]+, which))\b"
)
_OPENING_PHRASE = re.compile(
    r"(?:^|, )(?:while|when|if|although|because|since|once|as|in|for|to|with\w*|at|on|by|after|"
    r"before|during|from|under|unlike|like|according|through|using|the (?:\w+er|more|less))"
    r"\b[^,]*$",
    re.IGNORECASE,
)
"""A phrase whose comma leads to the main clause, and not to a definition."""
_A_FIGURE = re.compile(r"an? (?:percentage|number|figure|trend|fact) that")  # it tells of a clause
_PRONOUN = re.compile(r"\b(?:it|its|they|them|their)\b")
_IN_LIST = re.compile(r"(?:,|\b(?:and|or|from|between)) $")
_AFTER_OF = re.compile(r"(?<!examples)(?<!example)(?<!concept)(?<!idea)(?<!that)(?<!process) of $")
"""What makes a term part of a longer phrase, which the words after it may describe instead."""


def restated(vocabulary: Vocabulary, sentence: Sentence, mention: Mention) -> Sentence | None:
    """Return a sentence that has the term as its subject and only mention, if one can be made."""
    if vocabulary.language != "en" or not _MAY_DEFINE.match(sentence.text, mention.end):
        return None
    is_name = " " in mention.spelling and mention.spelling.istitle()
    if is_name or mention.term.chances.get(sentence.section, 0) < _TAUGHT_HERE:
        return None
    if not (found := _predicate(vocabulary, sentence, mention)):
        return None
    short_form, predicate = found
    for comma in re.finditer(r",[”\"]? (\w+) ", predicate):
        if not mention.opening and (vocabulary.has_verb(comma[1]) or comma[1].endswith("ed")):
            predicate = predicate[: comma.start()]  # the sentence's own verb follows
            break
    article = sentence.text[mention.opening : mention.start]
    lead = "In " if predicate.startswith(",") else ""
    subject = capitalised(lead + article + mention.spelling)
    moved = mention._replace(
        opening=len(lead), start=len(lead + article), end=len(subject), before_verb=not lead
    )
    return replace(sentence, text=f"{subject}{short_form}{predicate}.", mentions=[moved])


def _predicate(
    vocabulary: Vocabulary, sentence: Sentence, mention: Mention
) -> tuple[str, str] | None:
    """Return what stands in brackets after a term, and what is said of the term."""
    before, after = sentence.text[: mention.opening], sentence.text[mention.end :]
    noun = head(mention.spelling)
    is_singular = not noun.endswith("s") or noun.endswith(("is", "ss", "us", "ics"))
    verb = "is" if is_singular else "are"
    if is_singular and (kind := _NAMED.search(before)) and (found := _NAMED_GOES_ON.match(after)):
        return found[1], f" is {kind[1]} that {_first_clause(found[2])}"
    if before.endswith("the term ") and (found := _TERM_USED.match(after)):
        return "", f" {'refers' if is_singular else 'refer'} to {_first_clause(found[1])}"
    if before and (found := _MAIN_CLAUSE.match(after)):
        is_aside = before.endswith(" the term ") or _ASIDE.search(before)
        return (found[1], f" {_first_clause(found[2])}") if is_aside else None
    if _AFTER_OF.search(before[-20:]):
        return None
    if found := _RELATIVE.match(after):
        return found[1], f" {_first_clause(found[2])}"
    if found := _SETTING.match(after):
        return found[1], f", {_first_clause(found[2])}"
    if not (found := _APPOSITION.match(after)):
        return None
    short_form, rest = (group for group in found.groups() if group is not None)
    if not after.startswith(" (") and (_IN_LIST.search(before) or _OPENING_PHRASE.search(before)):
        return None
    phrase = _first_clause(rest)
    noun_phrase = _CLAUSE.split(phrase)[0]
    is_clause = vocabulary.has_verb(noun_phrase) or noun_phrase.endswith(" of")
    if (
        _A_FIGURE.match(phrase)
        or phrase.count(",") == 1
        or is_clause
        or _PRONOUN.search(noun_phrase)
    ):
        return None
    if not is_singular and phrase.startswith(("a ", "an ")):
        return None
    return short_form, f" {verb} {phrase}"


def _first_clause(text: str) -> str:
    return _END.split(text, maxsplit=1)[0].rstrip(",: ")
