"""Moodle imports an annotated bank as copies: the category that they go in, and how to know them.

The category stands directly under its context's "top", beside the originals' categories, so that
no random question that draws on one of those and its subcategories meets a copy.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from reread.content import Exercise
from reread.formats.banks.notes import without_notes

CATEGORY = "With Reread notes"
TAG = "reread-copy"
"""Marks each question of a follow-up quiz, which is a copy of one that the course has."""

_NAME = rf"{CATEGORY}(?:[^/]|//)*"  # a teacher may add to the name, to keep two imports apart
_IN_PATH = re.compile(rf"(?:^|(?<=/)){_NAME}/|(?:^|/){_NAME}$")
_ROOT = re.compile(r"(?:\$\w+\$(?:/|$))?(?:top(?:/(?!/)|$))?")


class Entry(NamedTuple):
    """A question as Moodle lists it. `number` is the site's id, which grows with time, or 0."""

    exercise: Exercise
    title: str
    category: str
    id_number: str
    number: int


def path_of_originals(path: str) -> str:
    return _IN_PATH.sub("", path)


def path_of_copies(path: str) -> str:
    """Put the copies' category into a category path, after its context and "top"."""
    path = path_of_originals(path)
    root = _ROOT.match(path)
    assert root
    return "/".join(filter(None, [root[0].removesuffix("/"), CATEGORY, path[root.end() :]]))


def is_annotated(text: str) -> bool:
    """Say whether some text of a bank holds a note or names the copies' category."""
    return CATEGORY in text or without_notes(text) != text


def copies_among(entries: Sequence[Entry], is_marked: Callable[[int], bool]) -> set[int]:
    """Find the positions of the questions that repeat another because notes were imported.

    `is_marked` says whether a question has a note or stands in the copies' category. A copy with
    a doubtful link may have neither, so one marked repeat makes every repeat within a category a
    copy. A bank without any keeps its repeats, which are the teacher's own.
    """
    alike: dict[Hashable, list[int]] = defaultdict(list)
    for position, entry in enumerate(entries):
        alike[entry.title, _content(entry.exercise)].append(position)
    groups = [group for group in alike.values() if len(group) > 1]
    marked = {position for group in groups for position in group if is_marked(position)}
    if not marked:
        return set()

    def originals_first(position: int) -> tuple[bool, bool, int]:
        return position in marked, not entries[position].id_number, entries[position].number

    def repeats(copy: int, original: int) -> bool:
        if entries[copy].id_number not in ("", entries[original].id_number):
            return False
        is_beside = entries[copy].category == entries[original].category
        return is_beside or (copy in marked and original not in marked)

    copies = set()
    for group in groups:
        originals: list[int] = []
        for position in sorted(group, key=originals_first):
            if any(repeats(position, original) for original in originals):
                copies.add(position)
            else:
                originals.append(position)
    return copies


def _content(exercise: Exercise) -> Hashable:
    """Return what a student is asked and what is right, without the feedback."""
    shown = exercise.text, exercise.html, exercise.choices, exercise.choices_html
    return exercise.kind, shown, exercise.answers, exercise.parts, exercise.calculation
