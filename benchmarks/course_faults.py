"""Kill imports and migrations at random points, and run two writers at once.

python benchmarks/course_faults.py [--kills 100] [--url EMPTY_POSTGRESQL_URL]

The workers are forked, so this needs Linux or macOS. It exits with an error at the first loss.
"""

import argparse
import multiprocessing
import random
import shutil
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from reread import sample
from reread.content import Answer, Results
from reread.course import Course
from reread.store import imports, schema, upgrade

FORK = multiprocessing.get_context("fork")
STUDENTS, EACH = 20, 50
STEP = """import sqlalchemy as sa
from alembic import op
revision, down_revision = {new!r}, {old!r}
def upgrade():
    op.add_column("answers", sa.Column({new!r}, sa.Integer))
    op.execute("UPDATE answers SET {new} = 1")
    with op.batch_alter_table("students") as table:
        table.alter_column("id", nullable=True)
"""


def run(work: Callable[[], None], seconds: float | None) -> float:
    """Kill the work after `seconds`, if it lasts that long. Gives the time that it ran."""
    process, start = FORK.Process(target=work), time.perf_counter()
    process.start()
    process.join(seconds)
    process.kill()
    process.join()
    assert process.exitcode <= 0, "the worker failed by itself"
    return time.perf_counter() - start


def held(target: str) -> tuple[int, int]:
    with Course.open(target) as course:
        return sum(1 for _ in course.table("results").rows), len(course.students())


def kill_imports(target: str, kills: int) -> Counter[str]:
    imports.ROWS_IN_A_BATCH = 25  # so that most of the time goes to writing
    answers = [Answer(f"s{s}", f"q{q + 1:02}", q % 2) for s in range(STUDENTS) for q in range(EACH)]

    def work() -> None:
        with Course.open(target) as course:
            course.add_results(Results("quiz", answers))

    ends, usual = Counter[str](), run(work, None)
    while ends.total() < kills:
        if held(target) != (0, 0):
            with Course.open(target) as course:
                course.undo()
        run(work, random.uniform(0.2, 1.3) * usual)
        found = held(target)
        assert found in ((0, 0), (len(answers), STUDENTS)), found
        with Course.open(target) as course, course.store.database.connection() as connection:
            begun = connection.exec_driver_sql(
                "SELECT 1 FROM imports WHERE state = 'pending'"
            ).all()
        ends["all" if found[0] else "none, with batches written" if begun else "none"] += 1
    run(work, None)
    assert held(target) == (len(answers), STUDENTS)
    return ends


def kill_migrations(target: str, kills: int, folder: Path) -> Counter[str]:
    """Each round invents the next release, whose migration rewrites two tables."""
    upgrade.MIGRATIONS = shutil.copytree(upgrade.MIGRATIONS, folder / "migrations")
    before, ends, usual = held(target), Counter[str](), None
    for number in range(kills + 1):
        old, new = schema.REVISION, f"step{number}"
        with Course.open(target) as course:
            database = course.store.database
        (upgrade.MIGRATIONS / f"versions/{new}.py").write_text(STEP.format(new=new, old=old))
        schema.REVISION = new
        took = run(lambda: Course.open(target).close(), usual and random.uniform(0.3, 1.4) * usual)
        with database.connection() as connection:
            # This comes first, since it waits for a commit that the killed process had sent.
            columns = connection.exec_driver_sql("SELECT * FROM answers LIMIT 0").keys()
            at = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
        database.close()
        assert (new in columns) == (at == new)
        assert held(target) == before
        if usual:
            ends["all" if at == new else "none"] += 1
        usual = took if at == new else usual
    return ends


def two_writers(target: str, each: int = 500) -> int:
    def work(name: str) -> None:
        with Course.open(target) as course:
            for i in range(each):
                course.record_answer(student=f"w{i % 7}", exercise="q01", score=1, key=f"{name}{i}")
                course.record_answer(student=f"w{i % 7}", exercise="q02", score=1, key=f"both{i}")

    before = held(target)[0]
    writers = [FORK.Process(target=work, args=[name]) for name in "ab"]
    for writer in writers:
        writer.start()
    for writer in writers:
        writer.join()
    assert held(target)[0] - before == 3 * each
    return 3 * each


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--url")
    arguments = parser.parse_args()
    random.seed(0)
    with tempfile.TemporaryDirectory() as folder:
        target = arguments.url or str(Path(folder, "c.reread"))
        Course.create(target, sample.BOOK, sample.QUESTIONS, method="lexical").close()
        print("killed imports left:", dict(kill_imports(target, arguments.kills)), flush=True)
        print("two writers:", two_writers(target), "answers, each stored once", flush=True)
        print(
            "killed migrations left:", dict(kill_migrations(target, arguments.kills, Path(folder)))
        )


if __name__ == "__main__":
    main()
