"""Which language a text is in, and what Reread knows about each."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

import stopwordsiso

from reread.errors import InputError
from reread.messages import Message

UNKNOWN = "und"

NAMES = {
    "ar": "arabic", "ca": "catalan", "cs": "czech", "da": "danish", "de": "german", "el": "greek",
    "en": "english", "eo": "esperanto", "es": "spanish", "et": "estonian", "eu": "basque",
    "fa": "persian", "fi": "finnish", "fr": "french", "ga": "irish", "hi": "hindi",
    "hu": "hungarian", "hy": "armenian", "id": "indonesian", "it": "italian", "lt": "lithuanian",
    "ne": "nepali", "nl": "dutch", "no": "norwegian", "pl": "polish", "pt": "portuguese",
    "ro": "romanian", "ru": "russian", "sr": "serbian", "sv": "swedish", "ta": "tamil",
    "tr": "turkish", "yi": "yiddish",
}  # fmt: skip
"""The languages that have a stemmer, with its name."""

_ALIASES = {name: code for code, name in NAMES.items()} | {
    "nb": "no", "nn": "no", "deu": "de", "ger": "de", "deutsch": "de", "eng": "en", "swe": "sv",
    "svenska": "sv", "se": "sv", "chinese": "zh", "japanese": "ja", "korean": "ko", "thai": "th",
}  # fmt: skip

# The general lists also hold words that books teach, such as "work", "system" and "Zeit".
_FUNCTION_WORDS = {
    "en": """a about above after again against all almost along already also although always am
        among an and another any anyone anything are around as at be became because become becomes
        been before being below between both but by can cannot could did do does doing done down
        during each either else enough especially etc even ever every example few following for from
        further get gets given had has have having he her here hers herself him himself his how
        however i if in indeed instead into is it its itself just least less let like likely made
        make makes many may me might more most much must my neither no nor not now of off often on
        once one only onto or other others otherwise our ours out over own per perhaps quite rather
        really s same see several shall she should since so some someone something sometimes still
        such t than that the their theirs them themselves then there therefore these they this those
        though through throughout thus to too toward towards under until up upon us use used uses
        using usually very via was we well were what whatever when whenever where whereas whether
        which while who whom whose why will with within without would yet you your yours
        yourself""",
    "de": """ab aber alle allem allen aller alles als also am an andere anderen auch auf aus bei
        beim beispiel bereits bis da dabei dadurch dafür daher damit dann daran darauf das dass dazu
        dem den denen denn der deren des deshalb dessen dich die dies diese diesem diesen dieser
        dieses dir doch dort du durch ein eine einem einen einer eines einige er es etwa etwas
        folgenden für gegen gibt haben hat hatte hier ich ihm ihn ihnen ihr ihre ihrem ihren ihrer
        im immer in indem ins ist jede jedem jeden jeder jedes jedoch kann kein keine können man
        mehr mich mir mit muss müssen nach nicht noch nun nur ob oder oft ohne schon sehr sein seine
        seinem seinen seiner seit selbst sich sie sind so soll sondern sowie um und uns unter viele
        vom von vor wann war waren warum was weil welche welchem welchen welcher welches wenn wer
        werden wie wieder wir wird wo wurde wurden während zu zum zur zwischen über""",
    "sv": """alla allt alltid alltså andra annan annat att av bara blev bli blir både de dem den
        denna deras dess dessa dessutom det detta dig din dina ditt dock du där därför då efter
        eftersom eller en er ett exempel finns flera från få får följande för genom ha hade han hans
        har hennes hon hos hur här i inga ingen inom inte jag ju kan kommer kunna man med mellan men
        mer mest mig min mot mycket många måste ni nu när någon något några och också ofta olika om
        oss på samma samt sedan sig sin sina sitt ska skall skulle som så sådan sådana till under
        upp ur ut utan vad var vara varför varit varje vem vi vid vilka vilken vilket vår våra än
        är även åt över""",
}
_LONGEST_FUNCTION_WORD = 4

_SCRIPTS = (("ja", "[\u3040-\u30ff]"), ("zh", "[\u4e00-\u9fff]"), ("th", "[\u0e00-\u0e7f]"))
_SAMPLED_TEXTS, _SAMPLED_CHARACTERS = 150, 300


def language_code(written: str) -> str:
    """The code for a language as people write it: "sv", "sv-SE", "Swedish" or "svenska"."""
    name = re.split(r"[-_]", written.strip().lower())[0]
    code = _ALIASES.get(name, name)
    if code not in NAMES and code not in _known_codes():
        raise InputError(
            Message(
                "{written!r} is not a language. Give its code, such as en, sv or de.",
                written=written,
            )
        )
    return code


def _known_codes() -> set[str]:
    """The codes of the Unicode CLDR's languages, with their other spellings."""
    from babel import Locale
    from babel.core import get_global

    return {*Locale("en").languages, *get_global("language_aliases")}


def detect_language(texts: Sequence[str]) -> str:
    """The language whose common words make up most of an even sample of the texts."""
    step = max(1, len(texts) // _SAMPLED_TEXTS)
    sample = " ".join(text[:_SAMPLED_CHARACTERS] for text in texts[::step]).lower()
    for code, script in _SCRIPTS:
        if len(re.findall(script, sample)) > len(sample) / 8:
            return code
    words = Counter(word for word in re.findall(r"[^\s\d.,;:!?()\"$\\{}]{2,}", sample))
    known = {code: words.keys() & stopwordsiso.stopwords(code) for code in stopwordsiso.langs()}
    claims = Counter(word for found in known.values() for word in found)
    votes = {
        code: sum(words[word] ** 0.5 / claims[word] ** 0.5 for word in sorted(found))
        for code, found in sorted(known.items())
    }
    best = max(votes, key=votes.__getitem__)
    share = sum(words[word] for word in known[best]) / max(words.total(), 1)
    return best if share >= 0.08 else UNKNOWN


def other_language(text: str, expected: str) -> str:
    """The language of a text that lacks the small words of the `expected` one, or else ""."""
    opening, own = text[:3_000], function_words(expected)
    words = opening.lower().split()
    if expected == UNKNOWN or sum(word in own for word in words) >= 0.1 * len(words):
        return ""
    found = detect_language([opening[i : i + 300] for i in range(0, len(opening), 300)])
    return "" if found in (expected, UNKNOWN) else found


@cache
def function_words(language: str) -> frozenset[str]:
    """Words that carry no subject matter, in lower case."""
    if language in _FUNCTION_WORDS:
        return frozenset(_FUNCTION_WORDS[language].split())
    common = stopwordsiso.stopwords(language)
    return frozenset(word for word in common if len(word) <= _LONGEST_FUNCTION_WORD)
