"""The small words that stand around a term where it is defined, by kind and language."""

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


def cue_words(language: str) -> dict[str, list[str]]:
    """Return a language's words of each kind. A kind that it has no words for is empty."""
    return {kind: words.get(language, "").split() for kind, words in _WORDS.items()}
