"""Decide from a book's own words which hyphens at the ends of lines are real."""

import re
from collections import Counter

from reread.formats.pdf.layout import BREAK

_SUSPENDED = {"and", "or", "och", "eller", "und", "oder", "bzw"}
_COMPOUNDING = {"self", "well", "half", "cross"}
_PUNCTUATION = ".,;:!?()[]\"'“”‘’„«»"
_ENDING = re.compile(r"[^\W\d_]*$")
_BEGINNING = re.compile(r"[^\W\d_]*")


class Hyphens:
    """Mends words that a line's end has broken, and keeps "well-known" as it is."""

    def __init__(self, texts: list[str]) -> None:
        self._words: Counter[str] = Counter()
        self._pairs: Counter[tuple[str, str]] = Counter()
        broken = []
        for token, count in Counter(" ".join(texts).lower().split()).items():
            parts = token.strip(_PUNCTUATION).split("-")
            if BREAK in token:
                broken.append(_halves(*token.split(BREAK)[:2]))
                continue
            for part in parts:
                self._words[part] += count
            for i in range(len(parts) - 1):
                self._pairs[parts[i], parts[i + 1]] += count
        whole = sum(self._words[head + tail] > 0 for head, tail in broken)
        # Word and browsers seldom hyphenate: they break lines only at hyphens that are there.
        self._hyphenated = len(broken) < 12 or whole > 0.2 * len(broken)

    def mend(self, text: str) -> str:
        first, *rest = text.split(BREAK)
        for part in rest:
            first += self._joint(first[-40:], part) + part
        return first

    def _joint(self, before: str, after: str) -> str:
        head, tail = _halves(before, after)
        if not head or not tail or (tail[0].isupper() and not head.isupper()):
            return "-"
        head, tail = head.lower(), tail.lower()
        whole, pair = self._words[head + tail], self._pairs[head, tail]
        if (
            not self._hyphenated
            and self._words[head]
            and self._words[tail]
            and tail not in _SUSPENDED
        ):
            return "-"
        if whole or pair:
            return "-" if pair > whole else ""
        if tail in _SUSPENDED:
            return "-" if after[len(tail) :].startswith("-") else "- "
        both_words = min(len(head), len(tail)) > 3 and self._words[head] and self._words[tail]
        chain = before[: -len(head)].endswith("-") or after[len(tail) :].startswith("-")
        compound = (head in _COMPOUNDING and len(tail) > 4) or both_words
        real = compound or (chain and self._words[head]) or not self._hyphenated
        return "-" if real else ""


def _halves(before: str, after: str) -> tuple[str, str]:
    head, tail = _ENDING.search(before[-40:]), _BEGINNING.match(after)
    return head[0] if head else "", tail[0] if tail else ""
