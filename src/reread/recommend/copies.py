"""Know a question again in another bank, as when a quiz is made of the book's own exercises."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Set
from functools import cached_property

from reread.content import Exercise

_MARKUP = re.compile(r"(?m)^ *(?:```|~~~)[\w+#-]*|\\(?:left\b|right\b|\$)|[\s`${}'\"‘’“”]")
_SENTENCE_START = re.compile(r"(?<=[.:?!])\s|\n")
_WORD = re.compile(r"(?<![\w\\])[^\W\d]{3,}")
_SAME_WORDS = 0.75  # of a question's words, which its original must have too
_SHORTEST_TASK = 5  # characters: less could be the end of any question

_Wording = tuple[str, frozenset[str]]


class Copies:
    """Finds the questions that ask the same, whatever their markup and their instruction."""

    def __init__(self, exercises: Mapping[str, Exercise]) -> None:
        self._exercises = exercises

    def of(self, name: str) -> Set[str]:
        """Return the ids of a question's copies, without its own."""
        return self._pairs.get(name, frozenset())

    def with_copies(self, names: Iterable[str]) -> set[str]:
        return {each for name in names for each in (name, *self.of(name))}

    def original(self, name: str, among: Container[str]) -> str | None:
        """Return the copy `among` some questions that is asked in most nearly the same words.

        One expression may be there to factor in one place, and to evaluate in another.
        """
        own = _words(self._exercises[name])
        copies = sorted(other for other in self.of(name) if other in among)
        shared = {other: len(own & _words(self._exercises[other])) for other in copies}
        best = max(shared, key=shared.__getitem__, default=None)
        return best if best and own and shared[best] >= _SAME_WORDS * len(own) else None

    @cached_property
    def _pairs(self) -> Mapping[str, Set[str]]:
        """Pair each question with those whose task it ends with."""
        by_task: dict[_Wording, list[str]] = defaultdict(list)
        for name, exercise in self._exercises.items():
            task = exercise.text.removeprefix(exercise.instruction)
            whole = len(_bare(task)) < _SHORTEST_TASK
            by_task[_bare(exercise.text if whole else task), _options(exercise)].append(name)

        pairs = defaultdict(set)
        for name, exercise in self._exercises.items():
            options = _options(exercise)
            for ending in _endings(exercise):
                for other in by_task.get((ending, options), ()):
                    if other != name and _may_be_same(exercise, self._exercises[other]):
                        pairs[name].add(other)
                        pairs[other].add(name)
        return pairs


def _bare(text: str) -> str:
    return _MARKUP.sub("", text.replace("−", "-")).casefold().rstrip(".")


def _words(exercise: Exercise) -> set[str]:
    return set(_WORD.findall(exercise.text.casefold()))


def _options(exercise: Exercise) -> frozenset[str]:
    return frozenset(_bare(c) for each in (exercise, *exercise.parts) for c in each.choices)


def _endings(exercise: Exercise) -> set[str]:
    """Return the whole text, and what is left of it after its first or second sentence."""
    rests = (_SENTENCE_START.split(exercise.text, maxsplit=count)[-1] for count in (1, 2))
    endings = {ending for ending in map(_bare, rests) if len(ending) >= _SHORTEST_TASK}
    return {_bare(exercise.text), *endings} - {""}


def _may_be_same(one: Exercise, other: Exercise) -> bool:
    """Two questions differ if each has an instruction or pictures of its own."""
    if one.instruction and other.instruction and one.instruction != other.instruction:
        return False
    return one.html == other.html or "<img" not in one.html or "<img" not in other.html
