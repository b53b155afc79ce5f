"""The questions and responses of Moodle's responses report, which gives each as a text summary."""

import re
from os.path import commonprefix

from reread.content import Exercise
from reread.formats.io.ids import Ids
from reread.formats.results.marks import same_answer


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
            text, choices = _split(summary, shared, _parts(keys[summary]))
            questions[summary] = Exercise(
                Ids().for_content("m", text, *sorted(choices)),
                text,
                tuple(sorted(choices)),
                tuple(_parts(keys[summary])),
            )
    return questions


def compare(response: str, key: str, chosen: bool) -> float:
    """The share of the right answer that a response has, as Moodle marks it by default.

    A `chosen` response is one of the question's own choices, so its letter case counts.
    """
    given, right = set(_parts(response)), set(_parts(key))
    if given == right or (not chosen and same_answer(response, key)):
        return 1.0
    if len(right) < 2:
        return 0.0
    has_blanks = all(re.search(r" -> |^\w+ \d+: ", part) for part in right)
    return max(len(given & right) - (0 if has_blanks else len(given - right)), 0) / len(right)


def _parts(text: str) -> list[str]:
    return [" ".join(part.split()) for part in re.split(r";\s", text) if part.strip()]


def _split(summary: str, shared: int, key: list[str]) -> tuple[str, list[str]]:
    """Moodle writes "text: one; two" for choices, and "text {a; b} -> {one; two}" for pairs."""
    head, arrow, tail = summary.rpartition("} -> {")
    if arrow and "{" in head:
        text, _, stems = head.rpartition("{")
        return " ".join(text.split()), _parts(stems) + _parts(tail.rstrip("} \n"))
    colons = [found.start() for found in re.finditer(r":\s", summary)]
    colons = [at for at in colons if at < shared or summary[at - 1] == "\n"]
    for colon in sorted(colons[-20:], key=lambda at: (summary[at - 1] != "\n", -at)):
        choices = _parts(summary[colon + 1 :])
        if len(choices) > 1 and set(key) <= set(choices):
            return " ".join(summary[:colon].split()), choices
    return " ".join(summary.split()), []
