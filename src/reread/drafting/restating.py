"""Restate a definition that is given in passing, so that it stands without its sentence.

"It begins at a promoter, a sequence that binds the enzyme" gives "A promoter is a sequence that
binds the enzyme". Only English is restated, since elsewhere case and word order would change.
"""

import re
from dataclasses import replace

from reread.drafting.statements import capitalised
from reread.drafting.vocabulary import Mention, Sentence, Vocabulary

_SHORT_FORM = r"(?: \([^()]{1,40}\))?"
_RELATIVE = re.compile(rf"({_SHORT_FORM}), which ((?:is|are|refers? to|means|occurs? when) .+)")
_APPOSITION = re.compile(rf"({_SHORT_FORM})(?:, defined as |, or (?=the )|, |—|: )((?:an?|the) .+)")
_NAMED = re.compile(r"\b(an? (?:[\w-]+ ){0,2}[\w-]+),? (?:called|known as|termed) $")
_NAMED_GOES_ON = re.compile(rf"({_SHORT_FORM}),? (?:which|that) (.+)")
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
_PRONOUN = re.compile(r"\b(?:it|its|they|them|their)\b")
_IN_LIST = re.compile(r"(?:,|\b(?:and|or|from|between|of)) $")


def restated(vocabulary: Vocabulary, sentence: Sentence, mention: Mention) -> Sentence | None:
    """Return a sentence that has the term as its subject and only mention, if one can be made."""
    if vocabulary.language != "en" or not (found := _predicate(vocabulary, sentence, mention)):
        return None
    short_form, predicate = found
    article = capitalised(sentence.text[mention.opening : mention.start])
    subject = article + mention.spelling
    moved = mention._replace(opening=0, start=len(article), end=len(subject), before_verb=True)
    return replace(sentence, text=f"{subject}{short_form} {predicate}.", mentions=[moved])


def _predicate(
    vocabulary: Vocabulary, sentence: Sentence, mention: Mention
) -> tuple[str, str] | None:
    """Return what stands in brackets after a term, and what is said of the term."""
    before, after = sentence.text[: mention.opening], sentence.text[mention.end :]
    is_singular = not mention.spelling.endswith("s") or mention.spelling.endswith(("is", "ss"))
    if is_singular and (kind := _NAMED.search(before)) and (found := _NAMED_GOES_ON.match(after)):
        return found[1], f"is {kind[1]} that {_first_clause(found[2])}"
    if found := _RELATIVE.match(after):
        return None if before.endswith(" of ") else (found[1], _first_clause(found[2]))
    if not is_singular or _IN_LIST.search(before) or _OPENING_PHRASE.search(before):
        return None
    if found := _APPOSITION.match(after):
        phrase = _first_clause(found[2])
        noun_phrase = _CLAUSE.split(phrase)[0]
        is_clause = vocabulary.has_verb(noun_phrase) or noun_phrase.endswith(" of")
        if not ("," in phrase or is_clause or _PRONOUN.search(noun_phrase)):
            return found[1], f"is {phrase}"
    return None


def _first_clause(text: str) -> str:
    return _END.split(text, maxsplit=1)[0].rstrip(",: ")
