"""The small words around a term that show it is being defined."""

import re
from collections.abc import Callable

import numpy as np
import stopwordsiso

from reread.concepts.stream import Flags, Ints, TokenStream

# Each row serves all languages, so that what is fitted on some carries over to the others.
_WORDS = {
    "joining": {
        "en": "of", "es": "de del la", "fr": "de du des la", "pt": "de da do", "it": "di del della",
        "de": "der des", "nl": "van",
    },
    "definite": {
        "en": "the", "es": "el la los las", "de": "der die das den dem", "sv": "den det de",
        "fr": "le la les", "pt": "o a os as", "it": "il lo la i gli le", "nl": "de het",
    },
    "indefinite": {
        "en": "a an", "es": "un una", "de": "ein eine einen einem einer", "sv": "en ett",
        "fr": "un une", "pt": "um uma", "it": "un uno una", "nl": "een",
    },
    "naming": {
        "en": "called call calls termed dubbed coined named",
        "es": "llama llaman llamado llamada llamados llamadas llamamos denomina denominan "
        "denominado denominada denominados denominadas denominamos",
        "pl": "zwany zwana zwane zwanej zwanego zwanym zwaną zwanych zwanymi nazywa nazywamy "
        "nazywany nazywana nazywane nazywaną nazywanym nazywanej nazywanego nazwał nazwała "
        "mianem nazwę nazwą tzw",
        "sv": "kallas kallar kallad kallat kallade benämns heter",
        "de": "sogenannte sogenannten sogenannter sogenanntes heißt heißen",
        "fr": "appelé appelée appelés appelées appelle nommé nommée",
        "pt": "chamado chamada chamados chamadas denominado denominada",
        "it": "chiamato chiamata chiamati chiamate detto detta", "nl": "heet zogenaamde",
    },
    "term": {
        "en": "term terms phrase concept word define defines definition notion",
        "es": "término concepto definimos definir define definición nombre",
        "pl": "termin terminem pojęcie pojęcia pojęciem definicja",
        "sv": "begreppet termen ordet", "de": "begriff definition",
        "fr": "terme notion concept", "pt": "termo conceito", "it": "termine concetto",
    },
    "known": {
        "en": "known referred to defined",
        "es": "conoce conocen conocido conocida conocidos conocidas",
        "pl": "znany znana znane określa określany określana określane określamy",
        "sv": "känd känt kända", "de": "man wird werden bekannt", "fr": "connu connue",
    },
    "as": {"en": "as", "es": "como", "pl": "jako", "sv": "som", "de": "als", "fr": "comme"},
    "being": {
        "en": "is are", "es": "es son", "pl": "to jest są", "sv": "är", "de": "ist sind",
        "fr": "est sont", "pt": "é são", "it": "è sono", "nl": "is zijn",
    },
    "meaning": {
        "en": "describe involves involve occurs occur consists holds posits asserts happens "
        "represents suggests argues explains focuses encompasses",
        "es": "describe ocurre consiste produce afirma",
        "pl": "opisuje określa zakłada obejmuje występuje zachodzi mówi zajmuje dotyczy",
        "sv": "beskriver består uppstår", "de": "beschreibt besteht entsteht",
        "fr": "décrit consiste", "pt": "descreve consiste",
    },
    "referring": {
        "en": "refers refer means denotes defined describes states",
        "es": "refiere refieren significa define definen establece",
        "pl": "oznacza polega odnosi definiuje", "sv": "innebär betyder menas avser definieras",
        "de": "bedeutet bezeichnet genannt besagt definiert", "fr": "désigne signifie",
        "pt": "significa refere",
    },
    "translated": {
        "pl": "ang łac gr", "sv": "eng lat", "de": "engl lat griech", "es": "inglés",
        "en": "plural",
    },
    "apparatus": {
        "en": "introduction figure table chapter section example credit step yes",
        "es": "introducción figura tabla capítulo ejemplo", "pl": "wprowadzenie ilustracja tabela",
        "sv": "inledning introduktion figur tabell kapitel", "de": "einleitung abbildung kapitel",
    },
    "or": {
        "en": "or", "es": "o", "pl": "czyli inaczej", "sv": "eller alltså dvs", "de": "oder also",
        "fr": "ou", "pt": "ou", "it": "o ossia cioè", "nl": "of",
    },
    "and": {
        "en": "and", "es": "y e", "pl": "i oraz lub", "sv": "och", "de": "und", "fr": "et",
        "pt": "e", "it": "e", "nl": "en",
    },
    "which": {
        "en": "which where whereby", "es": "que donde", "pl": "który która które", "fr": "qui",
        "sv": "som vilket där", "de": "der die das", "pt": "que", "it": "che", "nl": "die dat",
    },
    "verbal": {
        "en": "to can will may must would should could might not we they you it he she i who "
        "be been has have had do does did",
        "es": "se no puede pueden podemos ha han", "pl": "się nie może mogą można",
        "sv": "att kan ska inte vi man", "de": "zu kann können nicht wir man",
    },
}  # fmt: skip
_MARKS = {
    "comma": ",，、", "stop": ".?!。।", "colon": ":", "dash": "—–-", "open": "(", "close": ")",
    "quote": "\"“”„«»‘’'「」", "bar": "|", "break": "\n",
}  # fmt: skip
_SYMBOL = re.compile(r"[A-Za-zΑ-ω]\d?|[b-df-hj-np-tv-xz]{2}|[Α-ω][A-Za-z]\w?|[A-Za-z][Α-ω]")
_SMALL = ("joining", "definite", "indefinite", "as", "being", "or", "and", "which", "verbal")


class Cues:
    """For each token of a book, which kinds of word it is."""

    def __init__(self, stream: TokenStream) -> None:
        self.stream = stream
        lists = {kind: words.get(stream.language, "").split() for kind, words in _WORDS.items()}
        self.kinds = {
            kind: stream.among(frozenset(words)) for kind, words in (lists | _MARKS).items()
        }
        self.kinds["meaning"] |= self.kinds["referring"]
        self.article = self.kinds["definite"] | self.kinds["indefinite"]
        self.joining = self.kinds["joining"]
        self.word = self.where(lambda form: form[0] != "$" and any(map(str.isalpha, form)))
        self.formula = self.where(lambda form: form[0] == "$")
        self.capital = self.where(lambda form: form[0].isupper())
        self.capitals = self.where(lambda form: form.isupper() and len(form) > 1)
        small = stream.normaliser.analyser.function_words.union(*(lists[kind] for kind in _SMALL))
        acronym = self.capitals & (np.bincount(stream.form)[stream.form] > 5)  # "WHO", not "NOT"
        self.small = stream.among(small) & ~acronym
        self.common = stream.among(frozenset(stopwordsiso.stopwords(stream.language)))
        symbol = self.where(lambda form: bool(_SYMBOL.fullmatch(form)))
        self.content = self.word & ~self.small & ~symbol & ~self.kinds["naming"]
        self.verb = self.content & self._like_verbs()
        self.content[self._letters_in_terms(symbol)] = True

    def _letters_in_terms(self, symbol: Flags) -> Ints:
        """The "T" of "T cell" and the "x" of "x ray", but not the "F" of "the force F acts"."""
        word = self.stream.word
        named = self.capital & ~self.kinds["verbal"] & ~np.roll(self.stream.ends_sentence, 1)
        letter = symbol & (named | ~self.small)
        places = np.flatnonzero(letter & np.roll(self.content & ~self.verb, -1))
        _, pair, counts = np.unique(
            word[places] * len(word) + word[places + 1], return_inverse=True, return_counts=True
        )
        return places[counts[pair] >= np.maximum(4, np.bincount(word)[word[places]] / 10)]

    def _like_verbs(self) -> Flags:
        """Words that lead up to an article more often than they follow one."""
        article, form = self.article, self.stream.form
        leads = np.roll(article | self.kinds["which"], -1) | np.roll(self.kinds["verbal"], 1)
        follows = np.roll(article | self.joining | self.stream.ends_sentence, 1)
        verbs = np.bincount(form, leads) > 2 * np.bincount(form, follows) + np.bincount(form) / 5
        return np.asarray(verbs[form] & ~self.capital)

    def where(self, test: Callable[[str], bool]) -> Flags:
        """For each token, whether its spelling passes a test."""
        return np.array([test(form) for form in self.stream.forms], bool)[self.stream.form]
