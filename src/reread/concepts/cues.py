"""The small words around a term that show it is being defined."""

from collections.abc import Callable

import numpy as np

from reread.concepts.stream import Flags, Stream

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
        "en": "term terms concept word define defines definition notion",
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
        "en": "refers refer means describes describe states involves occurs occur consists "
        "defined denotes holds posits asserts happens represents suggests argues",
        "es": "refiere refieren significa describe establece define definen ocurre consiste "
        "produce afirma",
        "pl": "oznacza polega odnosi opisuje definiuje określa zakłada obejmuje występuje "
        "zachodzi mówi zajmuje dotyczy",
        "sv": "innebär betyder menas avser beskriver består definieras uppstår",
        "de": "bedeutet bezeichnet beschreibt genannt besteht besagt definiert entsteht",
        "fr": "désigne signifie décrit consiste", "pt": "significa refere descreve consiste",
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
_SMALL = ("joining", "definite", "indefinite", "as", "being", "or", "and", "which", "verbal")


class Cues:
    """For each token of a book, which kinds of word it is."""

    def __init__(self, stream: Stream) -> None:
        self.stream = stream
        lists = {kind: words.get(stream.language, "").split() for kind, words in _WORDS.items()}
        self.kinds = {
            kind: stream.among(frozenset(words)) for kind, words in (lists | _MARKS).items()
        }
        self.joining = self.kinds["joining"]
        self.word = self.where(lambda form: form[0] != "$" and any(map(str.isalpha, form)))
        self.formula = self.where(lambda form: form[0] == "$")
        self.capital = self.where(lambda form: form[0].isupper())
        self.capitals = self.where(lambda form: form.isupper() and len(form) > 1)
        small = stream.speller.analyser.function_words.union(*(lists[kind] for kind in _SMALL))
        self.small = stream.among(small) & ~self.capitals
        letter = self.where(lambda form: len(form) == 1 and form.lower() != form.upper())
        self.content = self.word & ~self.small & ~letter & ~self.kinds["naming"]

    def where(self, test: Callable[[str], bool]) -> Flags:
        """For each token, whether its spelling passes a test."""
        return np.array([test(form) for form in self.stream.forms], bool)[self.stream.form]
