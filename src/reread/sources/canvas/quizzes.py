"""Turn the attempts at one Classic Quiz into results."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC
from math import nan

from reread.content import Answer, Missing, Results, Skipped, Student
from reread.messages import Message
from reread.sources.canvas.api import Api, Refused
from reread.sources.canvas.questions import QuestionReader
from reread.sources.canvas.replies import Attempt, Group, Mark, Question

Sat = Sequence[tuple[Student, Attempt]]


def results_of(api: Api, path: str, name: str, sat: Sat) -> Results:
    """Read the questions of the quiz at `path`, and give the marks of the attempts on them."""
    questions = _questions(api, path, sat)
    points, reader = _points(api, path, questions), QuestionReader(api.file)
    answers, pending, gone = [], [], set()
    for student, attempt in sat:
        assert attempt.submitted_at
        time = attempt.submitted_at.astimezone(UTC).replace(tzinfo=None)
        for mark in attempt.submission_data:
            question = questions.get(mark.question_id)
            if mark.correct == "no_score" or (question and _asks_nothing(question)):
                continue
            if question is None:
                gone.add(mark.question_id)
                continue
            response = reader.response(question, mark)
            answer = Answer(student.id, str(question.id), nan, time, name, response=response)
            if marked := _marked(answer, mark, points[question.id]):
                answers.append(marked)
            else:
                pending.append(Missing(answer, "pending"))
    asked = {answer.exercise for answer in (*answers, *(place.answer for place in pending))}
    exercises = [reader.exercise(q, points[q.id]) for q in questions.values() if str(q.id) in asked]
    why = Message("Canvas doesn't give its text")
    skipped = [Skipped(Message("question {id}", id=str(key)), why) for key in sorted(gone)]
    return Results(
        name,
        answers,
        tuple(dict.fromkeys(student for student, _ in sat)),
        tuple(exercises),
        skipped=(*skipped, *reader.pictures.skipped()),
        missing=pending,
        has_whole_questions=True,
        images=reader.pictures.files,
    )


def _asks_nothing(question: Question) -> bool:
    return question.question_type == "text_only_question"


def _marked(answer: Answer, mark: Mark, most: float) -> Answer | None:
    """Give an answer its score, or None while it waits for a mark.

    Canvas gives a question's points only as they are today. They may have changed since the
    attempt, so an answer that it calls correct has full marks whatever it earned.
    """
    earned = max(mark.points or 0.0, 0.0)
    if mark.correct in ("undefined", None):
        return None
    if mark.correct is True and earned:
        return answer._replace(score=1.0, points=earned, most_points=earned)
    if most:
        return answer._replace(score=min(earned / most, 1.0), points=earned, most_points=most)
    return answer._replace(score=float(mark.correct)) if isinstance(mark.correct, bool) else None


def _questions(api: Api, path: str, sat: Sat) -> dict[int, Question]:
    """The quiz's own list lacks what was drawn from a bank, or removed after an attempt."""
    found = {question.id: question for question in api.every(Question, f"{path}/questions")}
    tried = set(found)
    for _, attempt in sat:
        if unknown := {mark.question_id for mark in attempt.submission_data} - tried:
            tried |= unknown
            same = {"quiz_submission_id": attempt.id, "quiz_submission_attempt": attempt.attempt}
            with suppress(Refused):
                found |= {own.id: own for own in api.every(Question, f"{path}/questions", same)}
    return found


def _points(api: Api, path: str, questions: Mapping[int, Question]) -> dict[int, float]:
    """A question in a group has the group's points, and not its own."""
    by_group: dict[int | None, float | None] = {}
    for group in {question.quiz_group_id for question in questions.values()} - {None}:
        with suppress(Refused):  # it has been deleted
            by_group[group] = api.one(Group, f"{path}/groups/{group}").question_points
    points = {}
    for key, question in questions.items():
        shared = by_group.get(question.quiz_group_id)
        points[key] = max((question.points_possible if shared is None else shared) or 0.0, 0.0)
    return points
