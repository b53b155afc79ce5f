"""Signs that a list was not read whole: gaps in its numbers and letters, and missing answers."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from reread.content import Exercise, Place, Skipped
from reread.formats.banks.numbered.items import Item
from reread.formats.banks.numbered.syntax import OPTION
from reread.formats.io.source import Source
from reread.messages import Message


def place_of(source: Source, line: int, page: int) -> Place:
    return Place(source.path.name, line, page=str(page) if page else "")


def gaps(items: Sequence[Item], source: Source) -> Iterator[Skipped]:
    """Report each jump in the questions' numbers, or in the letters of one question."""
    numbered = [item for item in items if item.label.isdecimal()]
    for before, item in pairwise(numbered):
        if int(item.label) > int(before.label) + 1:
            what = Message("question {number}", number=int(before.label) + 1)
            yield Skipped(
                what, _jump(before.label, item.label), place_of(source, item.line, item.page)
            )
    for item in items:
        labels = [label[2] for line in item.lines[1:] if (label := OPTION.match(line.text))]
        for first, second in pairwise(labels if labels[:1] in (["a"], ["A"]) else ()):
            if 1 < ord(second) - ord(first) < 4:
                what = Message("choice {letter}", letter=chr(ord(first) + 1))
                yield Skipped(what, _jump(first, second), place_of(source, item.line, item.page))


def missing_answers(
    unanswered: Sequence[tuple[Exercise, Place]], answered: int
) -> Iterator[Skipped]:
    """Report the questions with choices and no answer, if most of the others have one."""
    why = Message("none was found, though other questions have one; the question itself is kept")
    for exercise, place in unanswered if answered >= len(unanswered) else ():
        start = " ".join(exercise.text.split())[:40]
        yield Skipped(Message("the answer to “{question}”", question=start), why, place)


def _jump(first: str, second: str) -> Message:
    return Message(
        "it was not found: {second} follows {first}. Check the numbering there",
        first=first,
        second=second,
    )
