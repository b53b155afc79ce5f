"""The grammatical form of a term, which a wrong choice must share with the key."""

import re
from collections import Counter
from functools import cache, lru_cache
from typing import NamedTuple

from reread.drafting.vocabulary import Term, Vocabulary

_ENGLISH_PLURAL = re.compile(
    r"(?<![sui])(?<!ic)s$|ae$|[^aeiou]i$|(?:teri|theli|medi|dri|men|dat|quant)a$"
)
_SWEDISH_ENDINGS = (("definite plural", "na$"), ("definite", "[nt]$"), ("plural", ""))


class Form(NamedTuple):
    """What a reader could tell a choice by without knowing the subject."""

    inflection: str
    capitals: str


@lru_cache(maxsize=20_000)
def head(phrase: str) -> str:
    """Return the word that says what a phrase names: "law" in "second law of motion"."""
    return re.split(r" (?:of|des|der) ", phrase)[0].rpartition(" ")[2]


def _is_english_plural(term: Term, spelling: str) -> bool:
    """Go by the verbs and articles that the book uses with a spelling, else by its ending."""
    singular = term.uses[spelling, "a"] + sum(term.as_subject[spelling, v] for v in ("is", "has"))
    plural = sum(term.as_subject[spelling, verb] for verb in ("are", "have"))
    if singular != plural:
        return plural > singular
    has_singular = any(f"{other}s" == spelling for other, _ in term.uses)
    return has_singular or bool(_ENGLISH_PLURAL.search(head(spelling)))


class Forms:
    """Tells the form of each spelling of a book's terms."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._language, self._grammar = vocabulary.language, vocabulary.grammar
        self.of = cache(self._form)
        self.fitting = cache(self._fitting)

    def _form(self, term: Term, spelling: str) -> Form:
        if spelling.isupper():
            capitals = "all"
        elif self._language != "de" and " " in spelling and spelling.istitle():
            capitals = "each"
        else:
            capitals = "first" if spelling[0].isupper() and self._language != "de" else "none"
        return Form(self._inflection(term, spelling), capitals)

    def _inflection(self, term: Term, spelling: str) -> str:
        word = head(spelling)
        if self._language == "de" and word.islower():
            return "adjective"
        if self._language == "de" and re.match(r"[a-zäöüß]+e[nm] ", spelling):
            return "oblique"
        after_article = sum(
            n for (_, article), n in term.uses.items() if article not in ("", "other")
        )
        as_noun = after_article + term.neighbours[" _"] + term.neighbours["of _"]
        if self._grammar.adjective.match(word) and as_noun <= term.uses.total() / 5:
            return "adjective"
        if self._language == "en":
            return "plural" if _is_english_plural(term, spelling) else ""
        import simplemma

        if simplemma.lemmatize(word, lang=self._language).lower() == word.lower():
            return ""
        if self._language == "de":
            return "inflected"
        return next(name for name, ending in _SWEDISH_ENDINGS if re.search(ending, word))

    def _fitting(self, term: Term, form: Form, article: str | None, opens: bool) -> str:
        """Return the term's usual spelling in this form after this article, or "" if it has none.

        Where the blank `opens` the sentence, every choice gets a capital, so its own is no matter.
        """
        fitting: Counter[str] = Counter()
        lower = any(spelling[0].islower() for spelling, _ in term.uses)
        for (spelling, seen_after), count in term.uses.items():
            own = self.of(term, spelling)
            if lower and spelling[0].isupper():
                continue  # a title gave it its capitals
            same_capitals = own.capitals == form.capitals or (
                opens and {own.capitals, form.capitals} <= {"first", "none"}
            )
            if own.inflection == form.inflection and same_capitals:
                fitting[spelling] += count * self._can_follow(article, seen_after, form)
                if article == "a" and seen_after == "the" and self._has_plural(term):
                    fitting[spelling] += count
        best, count = max(fitting.items(), key=lambda pair: pair[1], default=("", 0))
        is_unusual = (
            article in ("", "the") and not form.inflection and 6 * count < term.uses.total()
        )
        return best if count and not is_unusual else ""

    def _has_plural(self, term: Term) -> bool:
        return any(self.of(term, spelling).inflection == "plural" for spelling, _ in term.uses)

    def _can_follow(self, article: str | None, seen_after: str, form: Form) -> bool:
        if article is None or article == seen_after:
            return True
        if self._language == "en":
            return bool(form.inflection) or (article, seen_after) == ("the", "a")
        return article == "" and (self._language == "de" or bool(form.inflection))
