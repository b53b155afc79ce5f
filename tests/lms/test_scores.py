from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import select

from reread.content import Answer, Results
from reread.lms import scores
from reread.store import lms_schema, lms_scores
from reread.store.codec import now
from tests.web_fixtures import Served

GRADED = {"section": "1.1", "graded": "true"}


@pytest.fixture
def served(course):
    course.release(list(course.content.exercises))
    return Served(course)


def answer(served, lms, user="u1", **how):
    """Come in by a link, and get one question right."""
    lms.launch(user, name=f"Student {user}", **{"custom": GRADED} | how)
    [person] = [p for p in served.course.students() if p.name == f"Student {user}"]
    asked = scores.questions(served.course.content, "1.1")
    served.course.record_answer(student=person.id, exercise=asked[0], score=1)
    return person.id, asked


def send(served):
    return +scores.send_due(served.database, lambda _: served.store)


@pytest.fixture
def wait(monkeypatch):
    def move_clock(seconds):
        ahead = scores.now() - now() + seconds * 1_000_000
        for module in (scores, lms_scores):
            monkeypatch.setattr(module, "now", lambda: now() + ahead)

    return move_clock


def test_a_score_is_sent_when_it_changes_and_only_for_a_graded_link(served, lms, wait):
    answer(served, lms, "u0", link="plain", custom={"section": "1.1"})
    lms.launch("idle", custom=GRADED)
    student, asked = answer(served, lms)
    assert send(served) == {"sent scores": 1}
    [first] = lms.scores
    assert (first["userId"], first["scoreGiven"]) == ("u1", pytest.approx(100 / len(asked), 0.01))
    served.course.record_answer(student=student, exercise=asked[1], score=1, kind="after-key")
    wait(31)
    assert not send(served)
    served.course.record_answer(student=student, exercise=asked[2], score=1)
    wait(31)
    assert send(served) == {"sent scores": 1}
    assert lms.scores[1]["scoreGiven"] == pytest.approx(200 / len(asked), 0.01)
    assert lms.scores[1]["timestamp"] > first["timestamp"]
    lms.launch("t1", "staff", custom={"section": "1.1"})
    assert scores.report(served.store) == []


def test_a_failure_is_shown_and_tried_again(served, lms, wait, cli, target):
    answer(served, lms)
    answer(served, lms, "u2", link="no column", column=None)
    lms.score_status, here = 422, f"/teach/{served.key}/lms"
    assert (send(served), send(served)) == ({"failed scores": 2}, {})
    page = served.client("teacher").get(here).text
    assert all(
        t in page for t in ("2 scores have not", "Student u1", "not found in", "no column in")
    )
    course = target, "--course", served.course.content.name
    assert cli("lms", "send", *course)[0] == 1
    assert cli("lms", "scores", *course, "--format", "csv")[1].count(",failed,2,") == 2
    lms.score_status = 200
    lms.launch("t1", "staff", link="no column", custom=GRADED)
    wait(61)
    assert send(served) == {"sent scores": 2}
    assert "not reached" not in served.client("teacher").get(here).text


def test_processes_share_the_queue_and_take_over_from_a_dead_one(served, lms, wait):
    for user in range(6):
        answer(served, lms, f"u{user}")
    abandoned = lms_scores.claim(served.database, now())
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(send, [served] * 3))
    assert sorted(score["userId"] for score in lms.scores) == [f"u{n}" for n in range(1, 6)]
    wait(301)
    assert send(served) == {"sent scores": 1}
    lms_scores.release(served.database, abandoned._replace(failures=1), 0)
    assert {row["status"] for row in scores.report(served.store)} == {"sent"}


def test_erasing_copying_and_exporting_leave_nothing_behind(served, lms, tmp_path):
    student, _ = answer(served, lms, "user-4711")
    assert served.course.student_record(student)["lms"][0]["user_id"] == "user-4711"

    def filled(database):
        with database.connection() as connection:
            tables = (t for name, t in lms_schema.metadata.tables.items() if name[:4] == "lms_")
            return {table.name for table in tables if connection.execute(select(table)).first()}

    with served.course.copy(tmp_path / "copy.reread") as copy:
        assert filled(copy.store.database) == set()
    served.course.export_folder(tmp_path / "all")
    assert not any(b"PRIVATE KEY" in f.read_bytes() for f in (tmp_path / "all").rglob("*.*"))
    before = filled(served.database)
    served.course.erase_student(student)
    assert before - filled(served.database) == {"lms_users", "lms_scores"}
    assert not send(served)


def test_a_refused_score_rests_until_it_is_asked_for(served, lms, wait):
    answer(served, lms)
    lms.score_status, tries = 422, 0
    for _ in range(6):
        tries += send(served)["failed scores"]
        wait(86_400)
    [row] = scores.report(served.store)
    assert tries == 3 and "422. User not found in course. The activity" in row["problem"]
    teacher, here = served.client("teacher"), f"/teach/{served.key}/lms"
    assert "1 score has not reached the gradebook" in teacher.post(f"{here}/contexts/1/remove").text
    lms.score_status = 200
    teacher.post(f"{here}/scores")
    assert send(served) == {"sent scores": 1}


def test_a_launch_sends_no_imported_marks(served, lms):
    lms.launch(name="Cy Test", custom=GRADED)
    student, asked = served.course.students()[-1].id, scores.questions(served.course.content, "1.1")
    served.course.add_results(Results("Quiz", [Answer(student, name, 1) for name in asked]))
    assert not send(served)


def test_canvas_gets_one_submission_and_a_teachers_grade_stays(served, lms, wait):
    lms.column = "api/lti/courses/1"
    student, asked = answer(served, lms)

    def answer_next(number):
        served.course.record_answer(student=student, exercise=asked[number], score=1)
        wait(3600)
        send(served)
        return scores.report(served.store)[0]["problem"]

    send(served)
    assert not answer_next(1)
    assert (lms.grade, lms.attempts) == (pytest.approx(200 / len(asked), 0.01), 1)
    assert all(s["submission"]["submittedAt"] <= s["timestamp"] for s in lms.scores)
    lms.grade = 95
    assert "A teacher has set" in answer_next(2)
    lms.shows_results = False
    assert "view submission data" in answer_next(2) and lms.grade == 95
