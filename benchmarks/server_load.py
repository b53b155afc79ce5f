"""Load one server with 1,000 simulated students, each answer stored and answered with advice.

python benchmarks/server_load.py BOOK QUESTIONS [--postgres]
"""

import argparse
import gc
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from course_import import write_results
from server_rig import Load, Platform, Postgres, Server
from timing import REREAD, run

from reread.course import Course

STUDENTS, EARLIER_ANSWERS, SECONDS = 1_000, 50, 8


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("book")
    parser.add_argument("questions")
    parser.add_argument("--postgres", action="store_true", help="Start one, in place of SQLite.")
    given = parser.parse_args()
    with ExitStack() as stack:
        keep = stack.enter_context
        folder = Path(keep(tempfile.TemporaryDirectory()))
        target = f"{keep(Postgres()).url}/postgres" if given.postgres else folder / "c.reread"
        course = keep(Course.create(target, given.book, given.questions, method="lexical"))
        ids, results = list(course.content.exercises), folder / "results.csv"
        write_results(results, ids, STUDENTS, EARLIER_ANSWERS)
        course.add_results(results)
        course.release()
        platform = Platform(course, [f"s{number}" for number in range(STUDENTS)])
        server = keep(Server(target))
        platform.advice(server, student="s0")
        gc.freeze()  # else the clients stall while this process collects its own course

        def measure(name: str, meanwhile=lambda: time.sleep(SECONDS), **options: int) -> None:
            before = server.cpu_seconds()
            with Load(platform, server, clients=16, **options) as load:
                meanwhile()
            cpu = 1000 * (server.cpu_seconds() - before) / len(load.waits)
            print(f"{name:30}{load}; {cpu:.2f} ms of the server's CPU each", flush=True)

        measure("150 a second", rate=150)
        measure("500 a second", rate=500)
        measure("flat out")
        platform.fields = {"advice": "gaps"}
        measure("flat out, advice on all gaps")
        platform.fields = {}
        write_results(results, ids, STUDENTS, 200)
        importing = [*REREAD, "add", target, "results", results]
        measure("importing 200,000 answers", lambda: (run(importing), time.sleep(2)), rate=150)

        def change_content() -> None:
            for number in range(3):
                (bank := folder / f"{number}.csv").write_text(
                    f"question\nWhat is force {number}?\n"
                )
                run([*REREAD, "add", target, "questions", bank, "--similar", "new"])
                time.sleep(2)

        measure("three changes of content", change_content, rate=150)
        print("lost, doubled:", platform.lost_and_doubled())


if __name__ == "__main__":
    main()
