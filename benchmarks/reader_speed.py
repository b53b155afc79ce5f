"""Time each section page of a book, as a student: python benchmarks/reader_speed.py COURSE

COURSE is copied, and the copy gets one student with 200 answers.
"""

import sys
import tempfile
import time
from pathlib import Path
from statistics import median, quantiles
from urllib.parse import quote

from fastapi.testclient import TestClient

from reread import Course, accounts
from reread.web import create_app


def main(target: str) -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        Course.open(target) as original,
        original.copy(Path(folder, "copy.reread")) as course,
        TestClient(create_app(course.store.database), base_url="http://localhost") as client,
    ):
        for number, name in enumerate(list(course.content.exercises)[::5][:200]):
            course.record_answer(student="s", exercise=name, score=number % 3 > 0)
        [code] = accounts.new_codes(course.store, course.students()).values()
        base = client.post("/sign-in", data={"code": code}).url.path
        pages = [f"{base}/sections/{quote(name, safe='')}" for name in course.content.sections]
        for label, addresses in [
            ("first page after a start", pages[:1]),
            ("each section, first view", pages),
            ("each section, again", pages),
            ("contents", [base] * 20),
            ("what to reread", [f"{base}/reread"] * 20),
            ("first search", [f"{base}/search?q=force"]),
            ("search", [f"{base}/search?q=kinetic+energy"] * 20),
        ]:
            wall, cpu = [], []
            for address in addresses:
                started = time.perf_counter(), time.process_time()
                client.get(address).raise_for_status()
                wall.append(1000 * (time.perf_counter() - started[0]))
                cpu.append(1000 * (time.process_time() - started[1]))
            print(f"{label:26} wall {_summary(wall)}   CPU {_summary(cpu)}")


def _summary(times: list[float]) -> str:
    high = quantiles(times, n=20)[-1] if times[1:] else times[0]
    return f"median {median(times):6.1f} ms, 95th {high:6.1f}, most {max(times):6.1f}"


if __name__ == "__main__":
    main(sys.argv[1])
