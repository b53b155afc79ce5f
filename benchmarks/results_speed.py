"""CPU time to read large simulated results files: python benchmarks/results_speed.py"""

import os
import random
import sys
import tempfile
from datetime import datetime, timedelta
from pathlib import Path

from timing import measure, run

READ = "import sys; from reread.formats import read_results; read_results(sys.argv[1])"


def long_table(rows: int, timed: bool) -> str:
    chance, start = random.Random(0), datetime(2026, 1, 1)
    lines = ["student,exercise,correct" + ",time,concepts" * timed]
    for i in range(rows):
        question = chance.randrange(2000)
        more = f",{start + timedelta(seconds=7 * i)},c{question % 200}" if timed else ""
        lines.append(f"s{chance.randrange(5000)},q{question},{chance.randrange(2)}{more}")
    return "\n".join(lines)


def wide_table(students: int, questions: int) -> str:
    chance = random.Random(0)
    lines = ["student," + ",".join(f"Q{i}" for i in range(questions))]
    lines += [f"s{i}," + ",".join(chance.choices("01", k=questions)) for i in range(students)]
    return "\n".join(lines)


def read(path: Path) -> tuple[float, float]:
    before = os.times()
    _, megabytes = run([sys.executable, "-c", READ, path])
    return sum(os.times()[2:4]) - sum(before[2:4]), megabytes


def main() -> None:
    tables = {
        "30 students by 40 questions": lambda: wide_table(30, 40),
        "100,000 rows, with times and concepts": lambda: long_table(100_000, timed=True),
        "1,000,000 rows": lambda: long_table(1_000_000, timed=False),
        "1,000,000 rows, with times and concepts": lambda: long_table(1_000_000, timed=True),
        "5,000 students by 200 questions": lambda: wide_table(5000, 200),
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "results.csv")
        for name, make in tables.items():
            path.write_text(make(), encoding="utf-8")
            measure(name, lambda _: read(path))


if __name__ == "__main__":
    main()
