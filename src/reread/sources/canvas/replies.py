"""The parts of Canvas's replies that Reread uses."""

import re
from datetime import datetime
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, FiniteFloat


def _text(value: object) -> object:
    """Canvas writes null for no text, and a number or a string for the same field."""
    if value is None:
        return ""
    return str(value).replace("\0", "") if isinstance(value, str | int | float) else value


Text = Annotated[str, BeforeValidator(_text)]
_OrEmpty = BeforeValidator(lambda value: value if isinstance(value, list) else [])


class Course(BaseModel):
    """One that is closed by its dates has no name."""

    id: int
    name: Text = ""
    course_code: Text = ""


class Section(BaseModel):
    id: int
    name: Text = ""


class Enrollment(BaseModel):
    type: Text = ""
    course_section_id: int | None = None


class User(BaseModel):
    id: int
    name: Text = ""
    email: Text = ""
    sis_user_id: Text = ""
    enrollments: Annotated[list[Enrollment], _OrEmpty] = []


class Assignment(BaseModel):
    name: Text = ""
    published: bool = True
    is_quiz_lti_assignment: bool = False


class Quiz(BaseModel):
    id: int
    title: Text = ""
    quiz_type: Text = ""
    assignment_id: int | None = None
    published: bool = True
    version_number: int | None = None


class Group(BaseModel):
    question_points: FiniteFloat | None = None


class Option(BaseModel):
    """One of a question's answers. Which fields it has depends on the question's type."""

    id: Text = ""
    text: Text = ""
    html: Text = ""
    weight: Text = ""
    blank_id: Text = ""
    right: Text = ""
    match_id: Text = ""
    numerical_answer_type: Text = ""
    exact: Text = ""
    margin: Text = ""
    start: Text = ""
    end: Text = ""
    approximate: Text = ""
    precision: Text = ""


class Question(BaseModel):
    id: int
    quiz_group_id: int | None = None
    question_type: Text = ""
    question_text: Text = ""
    points_possible: FiniteFloat | None = None
    neutral_comments: Text = ""
    neutral_comments_html: Text = ""
    answers: Annotated[list[Option], _OrEmpty] = []
    matches: Annotated[list[Option], _OrEmpty] = []


class Mark(BaseModel):
    """One question of an attempt. Fields such as `answer_123` hold the parts of its response.

    `correct` is a boolean, "partial", "undefined" until it is marked by hand, "defined" after
    that, or "no_score" for a text that asks nothing.
    """

    model_config = ConfigDict(extra="allow")

    question_id: int
    correct: bool | str | None = None
    points: FiniteFloat | None = None
    text: Any = None
    answer_id: Text = ""

    def part(self, name: str) -> str:
        return str(_text((self.model_extra or {}).get(name)))


class Attempt(BaseModel):
    """One version of an attempt. `id` is that of the student's quiz submission."""

    id: int | None = None
    attempt: int | None = None
    submitted_at: datetime | None = None
    preview_url: Text = ""
    submission_data: Annotated[list[Mark], _OrEmpty] = []  # an object while it is being sat

    @property
    def version(self) -> int:
        found = re.search(r"[?&]version=(\d{1,9})", self.preview_url)
        return int(found[1]) if found else 0


class Submission(BaseModel):
    user_id: int | None = None
    submission_history: Annotated[list[Attempt | None], _OrEmpty] = []

    def attempts(self) -> list[Attempt]:
        """List the finished attempts in order, each as it is after any regrade."""
        finished = [
            a for a in self.submission_history if a and a.submitted_at and a.submission_data
        ]
        latest: dict[int, Attempt] = {}
        for attempt in sorted(finished, key=lambda each: -each.version):  # Canvas's own order
            latest.setdefault(attempt.attempt or 0, attempt)
        return [latest[number] for number in sorted(latest)]
