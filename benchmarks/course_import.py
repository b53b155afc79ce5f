"""Time importing a million simulated answers, and how long students wait meanwhile.

python benchmarks/course_import.py BOOK QUESTIONS [--url EMPTY_POSTGRESQL_URL]
"""

import argparse
import csv
import os
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
from timing import REREAD, run

from reread.course import Course


def write_results(path: Path, ids: list[str], students: int, each: int) -> None:
    """Students and questions of uneven strength, a question a minute."""
    random = np.random.default_rng(0)
    ease = random.normal(0.7, 1, len(ids))
    times = [str(datetime(2026, 1, 1, 8) + timedelta(minutes=i + 1)) for i in range(each)]
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["student", "exercise", "correct", "time"])
        for student in range(students):
            asked = np.sort(random.integers(len(ids), size=each))
            right = random.logistic(size=each) < ease[asked] + random.normal()
            writer.writerows(
                (f"s{student}", ids[question], int(correct), when)
                for question, correct, when in zip(asked, right, times, strict=True)
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("book")
    parser.add_argument("questions")
    parser.add_argument("--url")
    parser.add_argument("--students", type=int, default=5_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        target, results = arguments.url or Path(folder, "c.reread"), Path(folder, "results.csv")
        with Course.create(target, arguments.book, arguments.questions, method="lexical") as course:
            ids = list(course.content.exercises)
            write_results(results, ids, arguments.students, 200)
            course.record_answer(student="live", exercise=ids[0], score=1)
            for name in ("first import", "the same again"):
                waits, before = [], sum(os.times()[2:4])
                with ThreadPoolExecutor(1) as pool:
                    job = pool.submit(run, [*REREAD, "add", target, "results", results])
                    while not job.done():
                        start = time.perf_counter()
                        course.record_answer(student="live", exercise=ids[0], score=1)
                        waits.append(1000 * (time.perf_counter() - start))
                        time.sleep(0.05)
                seconds, megabytes = job.result()
                usual = statistics.quantiles(waits, n=20)[-1]
                print(
                    f"{name:16}{seconds:6.1f} s ({sum(os.times()[2:4]) - before:.1f} s of CPU)"
                    f"{megabytes:6.0f} MB; a student's answer meanwhile: "
                    f"{usual:.0f} ms at the 95th percentile, {max(waits):.0f} ms at most"
                )


if __name__ == "__main__":
    main()
