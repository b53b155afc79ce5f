"""The follow-up quiz, from the course to its rows."""

import csv
import io
from collections import Counter

import pytest

from reread.cli import main
from reread.content import Answer, Bank, Exercise, Results
from reread.course.trials import enrolment
from reread.course.trials.arms import arms_of
from reread.errors import InputError
from reread.store import advice_log
from tests.advice.conftest import QUESTIONS
from tests.web_fixtures import Served


@pytest.fixture
def released(course):
    course.release(list(QUESTIONS))
    return course


def asked(course, student, questions=8):
    return [row.exercise for row in course.quiz(student=student, questions=questions)]


def test_only_released_questions_are_asked(course):
    assert course.quiz() == []
    course.release(["osmosis5"])
    assert {row.exercise for row in course.quiz()} == {"osmosis5"}


def test_each_gap_is_checked_first_and_the_reason_has_its_marks(released):
    rows = released.quiz(student="cy", questions=2)
    assert {row.topic for row in rows} == {"1.1", "2.1"}
    [first] = released.quiz(student="ann", questions=1)
    assert first.exercise in ("osmosis5", "osmosis6", "pump")
    assert first.reason == (
        "You have 1 of 4 right on “1.1 Membranes”. This checks whether the gap has closed."
    )


def test_a_quiz_repeats_nothing_and_a_short_one_starts_a_long_one(released):
    for student in "ann", "bo", "cy", "ed", "fay":
        long = asked(released, student)
        assert len(set(long)) == len(long) > 0
        assert asked(released, student, 2) == long[:2]


def test_answering_the_quiz_settles_a_doubt(released):
    def status():
        return released.gaps(student="ed", topic="1.1")[0].status

    assert status() != "ok"
    seen = []
    for _ in range(3):
        seen += asked(released, "ed", 1)
        released.record_answer(student="ed", exercise=seen[-1], score=1)
    assert status() == "ok" and len(set(seen)) == 3


def test_it_stays_within_what_is_taught(released):
    assert "kidney" not in {row.exercise for row in released.quiz()}
    released.set_taught("1.2")
    assert {row.topic for row in released.quiz()} == {"1.1", "1.2"}


def test_a_student_who_was_absent_gets_what_the_class_has_sat(released):
    released.record_reading(student="new", section="1.1", seconds=5)
    assert {row.topic for row in released.quiz(student="new", questions=2)} == {"1.1", "2.1"}


def test_a_trial_governs_it_and_it_is_logged(released):
    enrolment.start(released.store, "trial", seed=1)
    by_arm = {}
    for person, arm in arms_of(released.store, released.students()).items():
        rows = released.quiz(student=person.id, questions=3)
        by_arm.setdefault(arm, []).append([(row.exercise, row.reason) for row in rows])
        logged = [i["question"] for e in advice_log.shown(released.store, person) for i in e.items]
        assert logged == [row.exercise for row in rows]
    assert by_arm["control"] == [[], []]
    one, other = by_arm["standard"]
    assert one == other and len(one) == 3 and "You" not in str(one)
    assert all("You have" in own[0][1] for own in by_arm["personalised"])


@pytest.mark.parametrize("questions", [0, 51])
def test_a_length_out_of_range_is_refused(course, questions):
    with pytest.raises(InputError, match="from 1 to 50"):
        course.quiz(questions=questions)


def test_the_command_prints_the_rows(released, path, capsys):
    with pytest.raises(SystemExit) as stop:
        main(["quiz", str(path), "--class", "A", "--questions", "2", "--format", "csv"])
    assert not stop.value.code
    rows = list(csv.DictReader(io.StringIO(capsys.readouterr().out)))
    assert list(rows[0]) == ["student", "rank", "exercise", "topic", "reason"]
    assert Counter(row["student"] for row in rows) == {"ann": 2, "bo": 2, "cy": 2}


def test_the_api_gives_the_same_questions_without_their_keys(released):
    served = Served(released)
    reply = served.client("teacher").get(f"/api{served.base}/quiz?student=ann&questions=2")
    assert [row["exercise"] for row in reply.json()] == asked(released, "ann", 2)
    assert set(reply.json()[0]["question"]) == {"id", "question", "choices"}


def test_a_gap_that_an_imported_follow_up_has_just_shown_gives_way_but_is_not_dropped(released):
    [first] = released.quiz(student="cy", questions=1)
    released.add_results(Results("Follow-up", [Answer("cy", first.exercise, 0)]))
    assert released.quiz(student="cy", questions=1)[0].topic != first.topic
    assert first.topic in {row.topic for row in released.quiz(student="cy", questions=4)}


def test_an_exercise_that_points_to_an_example_is_not_asked_away_from_it(course):
    texts = {"alone": "Why does water cross?", "tied": "In the previous example, why did it cross?"}
    questions = [Exercise(name, text, section="1.1") for name, text in texts.items()]
    course.add_questions(Bank("more", tuple(questions)))
    course.release(list(texts))
    assert asked(course, "ann") == ["alone"]
    course.remove("questions", ["alone"])
    assert course.recommend(student="ann")[0].question is None
