"""What stands out from the running text in any format: boxes, and terms in bold."""

import re
from collections.abc import Iterable
from dataclasses import replace

from reread.content import Passage, Skipped
from reread.formats.books.exercise_text import NOT_SEARCHED, exercise_from, with_solution
from reread.formats.books.stream import Heading, Item
from reread.messages import Message

_EXERCISE = re.compile(r"\b(exercise|challenge|exr)\b")
_SOLUTION = re.compile(r"\b(solution|answer|sol)\b")
_NOT_SEARCHED = {
    "answer-key": NOT_SEARCHED,
    "instructor": Message("it is a note for the instructor"),
}


def close_box(kind: str, items: list[Item], outer: str) -> list[Item]:
    """What a box inside the box `outer` becomes. A solution is marked, for its exercise to take."""
    passages = [item for item in items if isinstance(item, Passage)]
    headings = [item for item in items if isinstance(item, Heading) and not item.role]
    others: list[Item] = [
        i for i in items if (i.role if isinstance(i, Heading) else not isinstance(i, Passage))
    ]
    title = headings[0].title if headings and headings[0] is items[0] else ""
    if kind in _NOT_SEARCHED and passages:
        return [Skipped(title or passages[0].text[:60], _NOT_SEARCHED[kind], passages[0].place)]
    if _SOLUTION.search(kind) and _EXERCISE.search(outer):
        return [*(replace(passage, id="solution") for passage in passages), *others]
    asked = [passage for passage in passages if not passage.id]
    if _EXERCISE.search(kind) and asked and outer != "example":
        exercise = exercise_from(asked, title)
        solution = "\n".join(passage.text for passage in passages if passage.id)
        return [with_solution(exercise, solution) if solution else exercise, *others]
    if not title:
        return items
    if len(items) == 1:
        return [Passage("", title, place=headings[0].place)]
    return [replace(p, headings=(title,)) if isinstance(p, Passage) else p for p in items[1:]]


def key_terms(bold: Iterable[str]) -> tuple[str, ...]:
    """The short phrases among those that a passage sets in bold."""
    terms = (phrase.strip(" :.,;") for phrase in bold)
    return tuple(dict.fromkeys(term for term in terms if 0 < len(term.split()) <= 6))
