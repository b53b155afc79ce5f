"""Split text into words, and reduce words to the forms that are matched."""

import re
import unicodedata
from collections.abc import Sequence

import Stemmer

from reread.text.language import NAMES, function_words

SENTENCE_END = "."

UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
UNSPACED_CHARACTER = re.compile(f"[{UNSPACED}]")
MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0971-\u0dff"
_LETTER = rf"[^\W\d_{UNSPACED}]"
_NUMBER_OR_END = r"\d+(?:[.,]\d+)*|\.(?!\S)"
_ASCII_TOKEN = re.compile(rf"[a-z]+|{_NUMBER_OR_END}", re.ASCII)
_TOKEN = re.compile(rf"{_LETTER}+(?:[{MARKS}]+{_LETTER}*)*|{_NUMBER_OR_END}|[{UNSPACED}]")
_RUN = re.compile(rf"[^\W\d_]+(?:[{MARKS}{UNSPACED}]+[^\W\d_]*)*")
_TEX_COMMAND = re.compile(r"\\(?:begin\{\w+\*?\}|end\{\w+\*?\}|[a-zA-Z]+)")
_SENTENCE_ENDS = re.compile("[?!。？！।\n]")


class Analyser:
    """One language's rules for words. Where there are no spaces, each character is a word."""

    def __init__(self, language: str) -> None:
        self.language = language
        self.function_words = function_words(language)

    def tokens(self, text: str) -> list[str]:
        """Words and numbers in lower case, with `SENTENCE_END` after each sentence."""
        text = _SENTENCE_ENDS.sub(". ", _prose(text).lower())
        return (_ASCII_TOKEN if text.isascii() else _TOKEN).findall(text)

    def words(self, text: str) -> list[str]:
        """Words and numbers in lower case."""
        return [token for token in self.tokens(text) if token != SENTENCE_END]

    def stems(self, words: Sequence[str]) -> list[str]:
        """The stem of each word, or the word itself in a language with no stemmer."""
        if self.language not in NAMES:
            return list(words)
        stems: list[str] = Stemmer.Stemmer(NAMES[self.language], 0).stemWords(words)
        return stems

    def gist(self, text: str) -> str:
        """Each word that carries subject matter, once: under half the tokens, for an encoder."""
        skip = self.function_words
        words = dict.fromkeys(_RUN.findall(_prose(text).lower()))
        return " ".join(word for word in words if len(word) > 1 and word not in skip)


def _prose(text: str) -> str:
    """Without TeX's commands, and with ligatures, superscripts and accents in one spelling."""
    return unicodedata.normalize("NFKC", _TEX_COMMAND.sub(" ", text) if "\\" in text else text)
