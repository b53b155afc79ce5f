"""Gather the reviews of one quiz's attempts into results, with each question described once."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from reread.content import (
    Answer,
    Exercise,
    ListedAttempts,
    Missing,
    MissingReason,
    Results,
    Student,
)
from reread.formats.io.ids import Ids
from reread.formats.results.marks import awarded
from reread.formats.results.slot_ids import FETCHED_PREFIX, VARIANTS_PREFIX, fetched_owner, slot_id
from reread.sources.moodle.marks import local_start, marks_of, utc
from reread.sources.moodle.markup import Markup
from reread.sources.moodle.questions import Asked, read_question
from reread.sources.moodle.replies import Attempt, Review, Slot

_WITH_VARIANTS = ("calculated", "randomsamatch", "stack", "formulas", "varnum")
"""How the names start of the types that give each student other numbers or rows."""
_FIGURE = re.compile(r"-?\d+(?:[.,]\d+)?")


class _Described(NamedTuple):
    slot: int
    has_key: bool
    time: int
    exercise: Exercise


class QuizResults:
    """`quiz` stands for the quiz in its answers' ids."""

    def __init__(self, name: str, quiz: str, markup: Markup) -> None:
        self._name, self._quiz, self._markup = name, quiz, markup
        self._answers: list[Answer] = []
        self._missing: list[Missing] = []
        self._questions: dict[str, _Described] = {}
        markup.start_quiz()

    def add(self, student: str, attempt: Attempt, repeat: int, review: Review) -> None:
        """Add a finished attempt. `repeat` counts the student's earlier ones in its minute."""
        slots = [slot for slot in review.questions if slot.type != "description"]
        owner, time = fetched_owner(self._quiz, attempt.id), utc(attempt.timestart)
        started, ids = local_start(slots, attempt.timestart), Ids()
        was_sat = any(slot.state != "gaveup" for slot in slots)
        for slot, mark in zip(slots, marks_of(slots, attempt.sumgrades), strict=True):
            asked = read_question(slot, self._markup)
            number = str(slot.questionnumber or slot.number or slot.slot)
            answer = Answer(
                student,
                self._note_question(asked, slot, attempt, ids),
                math.nan,
                time,
                id=slot_id(owner, started, repeat, number),
                response=asked.response,
                most_points=slot.maxmark,
            )
            if mark is not None and slot.maxmark and slot.state != "gaveup":
                score = awarded(mark, slot.maxmark).score
                self._answers.append(answer._replace(score=score, points=mark))
            else:
                self._missing.append(Missing(answer, _why_unmarked(slot, was_sat)))

    def results(self, students: Sequence[Student], listed: Mapping[str, frozenset[int]]) -> Results:
        """Give what was added. `listed` has the ids of all of each student's attempts."""
        in_order = sorted(self._questions.values(), key=lambda own: (own.slot, own.time))
        return Results(
            self._name,
            self._answers,
            tuple(students),
            tuple(own.exercise for own in in_order),
            skipped=tuple(self._markup.pictures.skipped()),
            missing=self._missing,
            images=self._markup.pictures.files,
            attempts=ListedAttempts(self._quiz, listed),
        )

    def _note_question(self, asked: Asked, slot: Slot, attempt: Attempt, ids: Ids) -> str:
        """Keep the newest description that has a key, and give the question's id.

        The id comes from the content, less the key, which a regrade may change. The variants of
        one question share an alias.
        """
        exercise = asked.exercise
        name = ids.for_content(FETCHED_PREFIX, *_content(exercise), *asked.files)
        aliases = []
        if slot.type.startswith(_WITH_VARIANTS):
            pattern = _FIGURE.sub("0", exercise.text)
            aliases.append(ids.for_content(VARIANTS_PREFIX, slot.type, pattern, *asked.files))
        has_key, earlier = bool(exercise.answers), self._questions.get(name)
        if not earlier or (has_key, attempt.timestart) > (earlier.has_key, earlier.time):
            exercise = replace(
                exercise,
                id=name,
                aliases=tuple(aliases),
                text=exercise.text or f"{self._name}: {slot.slot}",
                points=slot.maxmark or 1.0,
            )
            self._questions[name] = _Described(slot.slot, has_key, attempt.timestart, exercise)
        return name


def _content(exercise: Exercise) -> list[str]:
    """What a student sees of a question, whatever order its choices are shown in."""
    shown = [exercise.text, *re.findall(r'src="([^"]*)"', exercise.html)]
    shown += sorted([*exercise.choices, *exercise.choices_html])
    return [*shown, *(text for part in exercise.parts for text in _content(part))]


def _why_unmarked(slot: Slot, was_sat: bool) -> MissingReason:
    if slot.maxmark == 0:
        return "not-shown"
    if slot.state == "gaveup":
        return "blank" if was_sat else "absent"
    return "pending"
