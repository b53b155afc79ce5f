"""Give each exercise the instruction, data and figure that are printed above its group."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from typing import TypeVar

from reread.content import Exercise, Passage, Skipped
from reread.formats.banks.choices import ASKS
from reread.formats.books.labels import is_all_bold
from reread.formats.books.stream import INTRODUCES_EXERCISES, Heading
from reread.formats.markup.tex import html_of

Other = TypeVar("Other")

_EXERCISES = (
    r"(?:exercises|problems|questions|uppgift(?:er(?:na)?)?|övningar(?:na)?|frågor(?:na)?"
    r"|aufgaben|übungen|fragen|ejercicios|problemas)"
)
_COUNTS = {
    word: count
    for words in ("two three four five six", "två tre fyra fem sex", "zwei drei vier fünf sechs")
    for count, word in enumerate(words.split(), 2)
}
_FOLLOWING = re.compile(
    rf"(?i)\b(?:following|next|följande|nästa|folgenden|nächsten|siguientes)"
    rf" (?:(\w+) )?{_EXERCISES}\b"
)
_RANGE = re.compile(
    rf"(?i)\b{_EXERCISES} (?:\d+\.)*(\d{{1,3}}) ?(?:[-–—]|to|through|and|till|och|bis|und) ?"
    r"(?:\d+\.)*(\d{1,3})\b"
)
_LONGEST_TASK = 400
_LONGEST_INSTRUCTION = 5_000
LONGEST_SHARED_HTML = 100_000
"""Every exercise holds a copy of what it shares with others, so that has to stay small."""


def addresses_group(text: str) -> bool:
    """Whether a paragraph speaks of "the following exercises" or of "Problems 5–8"."""
    if _FOLLOWING.search(text):
        return True
    span = _RANGE.search(text)
    return bool(span and span.start() < 60 and int(span[1]) < int(span[2]))


def reads_as_instruction(passages: Sequence[Passage]) -> bool:
    """Whether what stands above a first exercise sets a task or gives data, and isn't chat."""
    return any(
        passage.kind in ("table", "figure", "code", "math")
        or addresses_group(passage.text)
        or passage.text.endswith(":")
        or (
            len(passage.text) < _LONGEST_TASK
            and "?" not in passage.text
            and ASKS.search(passage.text)
        )
        for passage in passages
    )


def is_subheading(passage: Passage) -> bool:
    """Whether a line in bold names a group. One that ends as a sentence is an instruction."""
    return is_all_bold(passage) and not passage.text.endswith((".", ":", "?"))


def with_instructions(
    items: Sequence[Passage | Exercise | Other],
) -> Iterator[Exercise | Skipped | Other]:
    """Fold each run of passages into the exercises that follow it.

    An instruction holds until the next one or the next heading, or for as many exercises as it
    names. Passages that no exercise takes are reported as skipped.
    """
    instruction = _Instruction([])
    for are_passages, run in groupby(items, lambda item: isinstance(item, Passage)):
        if are_passages:
            yield from instruction.unused()
            passages = [item for item in run if isinstance(item, Passage)]
            start = max((i + 1 for i, p in enumerate(passages) if is_subheading(p)), default=0)
            yield from _Instruction(passages[:start]).unused()
            instruction = _Instruction(passages[start:])
            continue
        for item in run:
            if isinstance(item, Heading):
                yield from instruction.unused()
                instruction = _Instruction([])
            if isinstance(item, Exercise):
                yield instruction.add_to(item)
            elif not isinstance(item, Passage):
                yield item
    yield from instruction.unused()


def with_html(exercise: Exercise, before: str = "", after: str = "") -> Exercise:
    """Show more with an exercise, such as a figure. Both pieces are sanitised HTML."""
    return replace(exercise, html=before + html_of(exercise) + after)


class _Instruction:
    """The passages above one group. A figure is shown, but adds nothing to the text."""

    def __init__(self, passages: list[Passage]) -> None:
        self._passages = passages
        self._text = "\n".join(passage.text for passage in passages if passage.kind != "figure")
        self._most = _group_size(self._text)
        self._uses = 0
        html_length = sum(len(passage.html) for passage in passages)
        if len(self._text) > _LONGEST_INSTRUCTION or html_length > LONGEST_SHARED_HTML:
            self._most = 0

    def add_to(self, exercise: Exercise) -> Exercise:
        if not self._passages or self._uses == self._most:
            return exercise
        self._uses += 1
        if exercise.html or any(passage.html for passage in self._passages):
            exercise = with_html(exercise, before=self._html)
        text = f"{self._text}\n{exercise.text}".strip()
        return replace(exercise, text=text, instruction=self._text)

    def unused(self) -> list[Skipped]:
        passages = [] if self._uses else self._passages
        return [Skipped(p.text[:60], INTRODUCES_EXERCISES, p.place) for p in passages]

    @cached_property
    def _html(self) -> str:
        return "".join(map(html_of, self._passages))


def _group_size(text: str) -> int | None:
    """Count the exercises that an instruction names, as in "the next two" or "Problems 5–8"."""
    if (span := _RANGE.search(text)) and int(span[1]) < int(span[2]):
        return int(span[2]) - int(span[1]) + 1
    count = (following[1] or "").lower() if (following := _FOLLOWING.search(text)) else ""
    return int(count) if re.fullmatch("[1-9][0-9]?", count) else _COUNTS.get(count)
