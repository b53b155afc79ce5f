import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from reread.content import Answer, Results
from reread.course import Course
from reread.store import imports

DYING_IMPORT = """
import os, sys
from reread.content import Answer, Results
from reread.course import Course
from reread.store import imports

imports.ROWS_IN_A_BATCH = 20
imports._publish = lambda *_: os._exit(9)
course = Course.open(sys.argv[1])
course.add_results(Results("quiz", [Answer(f"s{i % 5}", "q01", i % 2) for i in range(60)]))
"""
RESULTS = Results("quiz", [Answer(f"s{i % 5}", "q01", i % 2) for i in range(60)])


def count(course):
    return len(list(course.table("results").rows))


def test_a_killed_import_leaves_nothing_and_can_be_run_again(course, target):
    assert subprocess.run([sys.executable, "-c", DYING_IMPORT, target]).returncode == 9

    def stored():
        with course.store.database.connection() as connection:
            return connection.exec_driver_sql("SELECT count(*) FROM answers").scalar()

    assert (stored(), count(course), course.students(), len(course.imports())) == (60, 0, [], 1)
    assert course.add_results(RESULTS).number == 2
    assert stored() == count(course) == 60


def test_students_work_between_the_batches_of_an_unseen_import(course, target, monkeypatch):
    monkeypatch.setattr(imports, "ROWS_IN_A_BATCH", 12)
    seen = []
    with Course.open(target) as other:

        def meanwhile(*_):
            other.record_answer(student="s1", exercise="q02", score=1)
            seen.append(count(other))

        course.add_results(RESULTS, progress=meanwhile)
        assert seen == [1, 2, 3, 4, 5, 6] and count(other) == 66


def test_writers_at_once_lose_and_double_nothing(course, target):
    def work(number):
        with Course.open(target) as own:
            for i in range(10):
                own.record_answer(student=f"new{i}", exercise="q01", score=1, key="same")
                course.record_answer(student=f"new{i}", exercise="q02", score=1)
            own.put_questions([{"id": f"w{number}", "question": "What is a cell?"}])
            return own.add_results(RESULTS).changes

    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(work, range(4))) == 1
    assert count(course) == 10 + 40 + 60 and len(course.students()) == 15
    assert {"w0", "w1", "w2", "w3"} <= set(course.content.exercises)


def test_a_snapshot_is_kept_until_any_process_changes_the_course(course, target):
    before = course.content
    course.record_answer(student="s1", exercise="q01", score=1)
    assert course.content is before
    with Course.open(target) as other:
        other.release(["q01"])
    assert "q01" in course.content.released - before.released


def test_answers_stay_durable_after_advice_is_logged(course, target):
    course.recommend(missed="q01")
    query, safe = (
        ("SHOW synchronous_commit", "on") if "://" in target else ("PRAGMA synchronous", 2)
    )
    with course.store.database.connection() as connection:
        assert connection.exec_driver_sql(query).scalar() == safe
