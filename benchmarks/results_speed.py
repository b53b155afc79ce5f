"""CPU time to read large simulated results files: python benchmarks/results_speed.py"""

import os
import random
import sys
import tempfile
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

from timing import REREAD, measure, run

ISO, SPELLED = "%Y-%m-%d %H:%M:%S", "%d %B %Y %I:%M:%S %p"
BOOK = "# Life\n\n## Cells\n\nThe nucleus of a cell holds its DNA.\n"
READ = "import sys; from reread.formats import read_results; read_results(sys.argv[1])"


def long_table(rows: int, dates: str = "") -> str:
    chance, start = random.Random(0), datetime(2026, 1, 1)
    lines = ["student,exercise,correct" + ",time,concepts" * bool(dates)]
    for i in range(rows):
        question = chance.randrange(2000)
        more = f",{start + timedelta(seconds=7 * i):{dates}},c{question % 200}" if dates else ""
        lines.append(f"s{chance.randrange(5000)},q{question},{chance.randrange(2)}{more}")
    return "\n".join(lines)


def wide_table(students: int, questions: int) -> str:
    chance = random.Random(0)
    lines = ["student," + ",".join(f"Q{i}" for i in range(questions))]
    lines += [f"s{i}," + ",".join(chance.choices("01", k=questions)) for i in range(students)]
    return "\n".join(lines)


def cpu(command: list) -> tuple[float, float]:
    before = os.times()
    _, megabytes = run(command)
    return sum(os.times()[2:4]) - sum(before[2:4]), megabytes


def read(path: Path) -> tuple[float, float]:
    return cpu([sys.executable, "-c", READ, path])


def add(folder: Path, questions: int) -> tuple[float, float]:
    """Time `reread add` for a class of 30, in a course that has the sheet's questions."""
    book, bank, sheet = (folder / name for name in ("book.md", "bank.csv", "results.csv"))
    book.write_text(BOOK, encoding="utf-8")
    rows = (f"Q{i},What does part {i} of a cell hold?" for i in range(questions))
    bank.write_text("\n".join(["id,question", *rows]), encoding="utf-8")
    sheet.write_text(wide_table(30, questions), encoding="utf-8")
    course = folder / "course.reread"
    run([*REREAD, "init", course, book, bank, "--method", "lexical"])
    return cpu([*REREAD, "add", course, "results", sheet])


def main() -> None:
    tables = {
        "30 students by 40 questions": lambda: wide_table(30, 40),
        "100,000 rows, with times and concepts": lambda: long_table(100_000, ISO),
        "1,000,000 rows": lambda: long_table(1_000_000),
        "1,000,000 rows, with times and concepts": lambda: long_table(1_000_000, ISO),
        "1,000,000 rows, with dates in words": lambda: long_table(1_000_000, SPELLED),
        "5,000 students by 200 questions": lambda: wide_table(5000, 200),
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "results.csv")
        for name, make in tables.items():
            path.write_text(make(), encoding="utf-8")
            measure(name, lambda _: read(path))
    for width in (1000, 10_000):
        measure(f"reread add: 30 students by {width:,} questions", partial(add, questions=width))


if __name__ == "__main__":
    main()
