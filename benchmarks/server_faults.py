"""Kill servers and crash the database under load, then count what is stored.

python benchmarks/server_faults.py
"""

import tempfile
from pathlib import Path

import server_rig as rig

from reread import sample
from reread.course import Course

STUDENTS, KILLS = [f"s{number}" for number in range(100)], 20


def new_course(target: object) -> Course:
    return Course.create(target, sample.BOOK, sample.QUESTIONS, method="lexical")


def tell(name: str, platform: rig.Platform) -> None:
    lost, doubled = platform.lost_and_doubled()
    print(
        f"{name}: {len(platform.acknowledged):,} acknowledged, {platform.retries:,} retries, "
        f"{lost} lost, {doubled} doubled",
        flush=True,
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "c.reread")
        with new_course(path) as course, rig.Server(path) as server:
            platform = rig.Platform(course, STUDENTS)
            course.close()  # so that each new server has to recover the log by itself
            rig.kill_repeatedly(platform, server, KILLS)
            tell(f"SQLite, {KILLS} kills", platform)
    with rig.Postgres() as postgres:
        url = f"{postgres.url}/postgres"
        with new_course(url) as course, rig.Server(url) as one, rig.Server(url) as other:
            platform = rig.Platform(course, STUDENTS)
            rig.fail_in_turn(platform, postgres, [one, other], 1_000)
            tell("PostgreSQL, two servers", platform)
            differing = rig.advice_differs(platform, [one, other])
            print(f"Advice differs for {len(differing)} of {len(STUDENTS)} students")


if __name__ == "__main__":
    main()
