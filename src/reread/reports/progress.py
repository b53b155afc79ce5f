"""Did it work? The class and each student, before and after a retake or practice."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from reread.recommend import Learner
from reread.reports.rows import GapRow, StudentRows, rounded_marks
from reread.students.changes import Change, Outcome, changes, compared_topics

PROGRESS_COLUMNS = (
    "student",
    "topic",
    "title",
    "right_before",
    "answers_before",
    "status_before",
    "right_since",
    "answers_since",
    "status",
    "outcome",
)


class StudentProgress(NamedTuple):
    """One student on one topic. `row` is how they stand today."""

    row: GapRow
    change: Change

    def as_row(self) -> dict[str, object]:
        """Return a row with `PROGRESS_COLUMNS`."""
        before = self.change.before
        return {
            "student": self.row.student,
            "topic": self.row.topic,
            "title": self.row.title,
            "right_before": rounded_marks(before.right),
            "answers_before": before.answers,
            "status_before": before.status,
            "right_since": rounded_marks(self.change.right),
            "answers_since": self.change.answers,
            "status": self.row.status,
            "outcome": self.change.outcome,
        }


@dataclass(frozen=True, slots=True)
class TopicProgress:
    """The `students` who have come back to a topic, and those with a gap who are `waiting` to."""

    topic: str
    label: str
    students: Sequence[StudentProgress]
    waiting: Sequence[GapRow]

    def having(self, outcome: Outcome) -> list[GapRow]:
        """List the students whose gap is `closed`, `open`, `new` or `unsettled`."""
        return [row for row, change in self.students if change.outcome == outcome]

    @property
    def share_before(self) -> float:
        """The share of the marks that these students had earned before."""
        earlier = [change.before for _, change in self.students]
        return sum(own.right for own in earlier) / sum(own.answers for own in earlier)

    @property
    def share_since(self) -> float:
        """The share of the marks that they have earned since."""
        later = [change for _, change in self.students]
        return sum(own.right for own in later) / sum(own.answers for own in later)


def topic_progress(
    students: Sequence[StudentRows], learners: Mapping[str, Learner]
) -> list[TopicProgress]:
    """Compare a class, or one student, on each topic that someone has come back to."""
    if not students:
        return []
    rows = [{row.topic: row for row in student.gaps} for student in students]
    standings, changed = [], []
    for student, topics in zip(students, rows, strict=True):
        learner = learners[student.id]
        own = [learner.standings[topic] for topic in topics]
        standings.append(own)
        changed.append(changes(learner.model, learner.answers, own, published=learner.published))

    curriculum = learners[students[0].id].model.curriculum
    found = []
    for topic in compared_topics(curriculum, zip(standings, changed, strict=True)):
        compared, waiting = [], []
        for topics, own_changes in zip(rows, changed, strict=True):
            if topic in own_changes:
                compared.append(StudentProgress(topics[topic], own_changes[topic]))
            elif topic in topics and topics[topic].status == "gap":
                waiting.append(topics[topic])
        found.append(TopicProgress(topic, compared[0].row.label, compared, waiting))
    return found


def progress_rows(topics: Iterable[TopicProgress]) -> list[dict[str, object]]:
    """Return a row with `PROGRESS_COLUMNS` for each student on each topic."""
    return [student.as_row() for topic in topics for student in topic.students]
