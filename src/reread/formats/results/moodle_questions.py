"""The questions and responses of Moodle's responses report, which gives each as a text summary."""

import re
from os.path import commonprefix

from reread.content import Exercise
from reread.formats.io.ids import Ids
from reread.formats.results.marks import same_answer
from reread.formats.tables.values import number

_GAPS = re.compile(r"\{[^{}]*\}( \{[^{}]*\})+")


def questions_of(keys: dict[str, str]) -> dict[str, Exercise]:
    """The question behind each summary, given with its right answer or "".

    A summary lists the choices in the order that one student saw, so a question has many.
    """
    alike: dict[tuple[str, ...], list[str]] = {}
    for summary in keys:
        alike.setdefault(tuple(sorted(re.split(r"[\s;{}]+", summary))), []).append(summary)
    questions = {}
    for summaries in alike.values():
        shared = len(commonprefix(summaries))  # noqa: RUF071 (these are no paths)
        for summary in summaries:
            key = _parts(keys[summary], _is_spaced(summary))
            text, choices = _split(summary, shared, key)
            questions[summary] = Exercise(
                Ids().for_content("m", text, *sorted(choices)),
                text,
                tuple(sorted(choices)),
                tuple(key),
            )
    return questions


def compare(response: str, key: str, summary: str, chosen: bool) -> float:
    """The share of the right answer that a response has, as Moodle marks it by default.

    A `chosen` response is one of the question's own choices, so its letter case counts.
    """
    spaced = chosen and _is_spaced(summary)
    given, right = set(_parts(response, spaced)), set(_parts(key, spaced))
    if _GAPS.fullmatch(key):
        given, right = ({*map(str, enumerate(re.findall(r"\{.*?\}", x)))} for x in (response, key))
        return len(given & right) / len(right)
    if given == right or (not chosen and same_answer(response, key)):
        return 1.0
    if len(right) < 2:
        return 0.0
    has_blanks = all(re.search(r" -> |^\w+ \d+: ", part) for part in right)
    return max(len(given & right) - (0 if has_blanks else len(given - right)), 0) / len(right)


def is_near(response: str, key: str) -> bool:
    """Whether a number differs from the key by so little that a tolerance may accept it."""
    given, right = number(response), number(key)
    return given is not None and right is not None and 0 < abs(given - right) <= 0.05 * abs(right)


def rounds_to(response: str, key: str) -> bool:
    """Whether a number is the key with more decimals, and within Moodle's usual 1%."""
    given, right, decimals = number(response), number(key), len(re.sub(r"^[^.,]*.?", "", key))
    if given is None or right is None:
        return False
    return round(given, decimals) == right and abs(given - right) <= 0.01 * abs(right)


def is_blank(response: str) -> bool:
    """Whether a response is empty, which for a question with gaps means that each of them is."""
    return not re.sub(r"\w+ \d+: *(;|$)|\{\}", "", response).strip()


def _is_spaced(summary: str) -> bool:
    """Whether each choice ends in a line break or spaces, so that one can hold a semicolon."""
    return bool(re.search(r"\s: .*\s; ", summary, re.DOTALL)) and "} -> {" not in summary


def _parts(text: str, spaced: bool = False) -> list[str]:
    parts = re.split(r"\s;\s" if spaced else r";\s", text)
    return [" ".join(part.split()) for part in parts if part.strip()]


def _split(summary: str, shared: int, key: list[str]) -> tuple[str, list[str]]:
    """Moodle writes "text: one; two" for choices, and "text {a; b} -> {one; two}" for pairs."""
    head, arrow, tail = summary.rpartition("} -> {")
    if arrow and "{" in head:
        text, _, stems = head.rpartition("{")
        return " ".join(text.split()), _parts(stems) + _parts(tail.rstrip("} \n"))
    colons = [found.start() for found in re.finditer(r":\s", summary)]
    colons = [at for at in colons if at < shared or summary[at - 1].isspace()]
    for colon in sorted(colons[-20:], key=lambda at: (not summary[at - 1].isspace(), -at)):
        choices = _parts(summary[colon + 1 :], _is_spaced(summary))
        if len(choices) > 1 and set(key) <= set(choices):
            return " ".join(summary[:colon].split()), choices
    return " ".join(summary.split()), []
