"""The languages that questions can be drafted in."""

from reread.drafting.grammar import Grammar
from reread.drafting.languages.english import ENGLISH
from reread.drafting.languages.german import GERMAN
from reread.drafting.languages.swedish import SWEDISH
from reread.errors import InputError
from reread.messages import Message

_GRAMMARS = {"en": ENGLISH, "sv": SWEDISH, "de": GERMAN}


def grammar_of(language: str) -> Grammar:
    """Return a language's patterns, or refuse a language that has none."""
    if language not in _GRAMMARS:
        problem = Message("Questions can be drafted only from English, Swedish and German text.")
        advice = "If the book is in one of those, give --language en, sv or de."
        raise InputError(problem.with_hint(advice))
    return _GRAMMARS[language]
