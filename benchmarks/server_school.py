"""Time advice over HTTP with 10,000 simulated students and 5 million answers.

python benchmarks/server_school.py BOOK QUESTIONS [--sqlite]
"""

import argparse
import random
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from server_rig import Load, Platform, Postgres, Server, spread
from sqlalchemy import Connection, text

from reread.content import Student
from reread.course import Course
from reread.store import work
from reread.store.codec import now
from reread.store.schema import answers

EACH, ROUNDS = 500, 200

# Round by round, so that a student's answers lie far apart on the disk, as they do in life.
# Each works through the questions from a point of their own, and gets 45 to 85% of them right.
_ROUND = """
INSERT INTO answers (student, exercise, source_id, time, quiz, occurrence, moment, score,
                     response, concepts, kind)
SELECT s.key, {first} + (s.key * 37 + {n} * 3) % {questions}, 'sql-{n}', {time}, '', 0, {time},
       CASE WHEN (s.key * 31 + {n} * (s.key % 89 + {n})) % 101 < 45 + s.key % 41
            THEN 1 ELSE 0 END, '', '', 'marked'
FROM students s
"""


def fill(course: Course, rounds: range) -> None:
    keys = sorted(part.key for part in course.content.live("exercise").values())
    with course.store.database.writing() as connection:
        for n in rounds:
            moment = (1_767_225_600 + 36_000 * n) * 10**6
            sql = _ROUND.format(first=keys[0], questions=len(keys), n=n, time=moment)
            connection.execute(text(sql))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("book")
    parser.add_argument("questions")
    parser.add_argument("--students", type=int, default=10_000)
    parser.add_argument("--sqlite", action="store_true", help="In place of a new PostgreSQL.")
    given = parser.parse_args()
    with ExitStack() as stack:
        keep = stack.enter_context
        folder = Path(keep(tempfile.TemporaryDirectory()))
        target = folder / "c.reread" if given.sqlite else f"{keep(Postgres()).url}/postgres"
        course = keep(Course.create(target, given.book, given.questions, method="lexical"))
        students = [f"s{number}" for number in range(given.students)]
        course.add_students([Student(name) for name in students])
        course.release()
        fill(course, range(10))
        course.refit()
        with course.store.database.connection() as connection, _unindexed(connection):
            fill(course, range(10, EACH))
        last = work.last_answer(course.store.database)
        course.change_settings(
            fitted=(last, last, now())
        )  # as in a course that has grown to this size
        print(f"{len(students):,} students, {last:,} answers", flush=True)

        platform, server = Platform(course, students), keep(Server(target))
        platform.advice(server, student="s0")
        dice, sections = random.Random(0), list(course.content.sections)
        for occasion, subjects in (
            ("gaps", []),
            ("missed", platform.exercises),
            ("section", sections),
        ):
            waits, before = [], server.cpu_seconds()
            for _ in range(ROUNDS):
                query = {occasion: dice.choice(subjects)} if subjects else {}
                start = time.perf_counter()
                platform.advice(server, student=dice.choice(students), **query)
                waits.append(time.perf_counter() - start)
            cpu = 1000 * (server.cpu_seconds() - before) / ROUNDS
            print(f"{occasion:8}{spread(waits)}; {cpu:.1f} ms of the server's CPU each", flush=True)
        with Load(platform, server, rate=50) as load:
            time.sleep(5)
        print(f"answers with advice: {load}")


@contextmanager
def _unindexed(connection: Connection) -> Iterator[None]:
    """Loading is many times quicker with the indexes and foreign keys set aside."""
    is_postgres = connection.dialect.name == "postgresql"
    for index in answers.indexes:
        index.drop(connection)
    if is_postgres:
        connection.exec_driver_sql("ALTER TABLE answers DISABLE TRIGGER ALL")
    yield
    if is_postgres:
        connection.exec_driver_sql("ALTER TABLE answers ENABLE TRIGGER ALL")
    for index in answers.indexes:
        index.create(connection)
    if is_postgres:
        connection.exec_driver_sql("ANALYZE")  # autovacuum would have done so


if __name__ == "__main__":
    main()
