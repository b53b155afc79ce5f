"""What a student can do today: the next question, reviews that are due, and a step for each gap."""

from dataclasses import replace
from functools import cached_property
from typing import Literal, NamedTuple

from reread.course.advice.quiz import Options, QuizQuestion, set_quiz
from reread.course.advice.reader import Reader
from reread.course.mastery.standing import gap_rows
from reread.course.trials.arms import arms_of
from reread.messages import Translator
from reread.reports.rows import GapRow
from reread.students import counts, priorities

Step = Literal["today", "tomorrow", "teacher"]
"""When a question can close a gap. With `teacher`, there is none that the student may see."""


class Change(NamedTuple):
    """A topic's figure before and after an answer."""

    before: GapRow | None
    after: GapRow

    @property
    def closed(self) -> bool:
        return bool(self.before and self.before.status == "gap" and self.after.status == "ok")


class Today:
    """One student's day, as their trial's arm allows it. Make a new one after an answer."""

    def __init__(self, reader: Reader, translate: Translator) -> None:
        assert reader.person and reader.learner
        self._reader, self._translate = reader, translate
        self._person, self._learner = reader.person, reader.learner

    @cached_property
    def _options(self) -> Options:
        return Options(self._reader.store, self._reader.practice, self._learner, in_reader=True)

    def next_question(self, *, without: str = "", topic: str = "") -> QuizQuestion | None:
        """Choose the next question, and log it as shown. A gap in `topic` is seen through first."""
        found = set_quiz(
            self._reader.store,
            self._reader.course,
            {self._person: self._learner},
            1,
            self._translate,
            in_reader=True,
            without=without,
            first=topic,
        )
        return next(iter(found[self._person]), None)

    @cached_property
    def has_question(self) -> bool:
        """Whether there is anything to ask."""
        arm = arms_of(self._reader.store, [self._person]).get(self._person)
        return bool(self._options.picks(1, arm))

    @cached_property
    def due(self) -> int:
        """The number of missed questions that are due for review."""
        return len(self._options.due()) if self._reader.tells_gaps else 0

    def step(self, gap: GapRow) -> Step:
        """Say what can close a gap."""
        today, ever = self._options.for_gap(gap.topic)
        return "today" if today else "tomorrow" if ever else "teacher"

    def change(self, exercise: str) -> Change | None:
        """Compare a question's topic, or the gap above it, before and after its last answer."""
        learner, last = self._learner, self._reader.practice.last(exercise)
        homes = learner.model.curriculum.homes.get(exercise)
        if not (self._reader.tells_gaps and homes and last and counts(last)):
            return None
        earlier = replace(learner, answers=[a for a in learner.answers if a is not last])
        before, after = (
            {r.topic: r for r in gap_rows(self._reader.course, {self._person: own}, reached=True)}
            for own in (earlier, learner)
        )
        gaps = priorities(learner.model.curriculum, list(before.values())).gaps
        topic = next((gap.topic for gap in gaps if gap.topic in homes), homes[0])
        return Change(before.get(topic), after[topic])
