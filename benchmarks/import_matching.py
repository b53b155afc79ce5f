"""Deal a book's questions into weekly quizzes of ten, each numbered from 1, and import them all.

python benchmarks/import_matching.py QUESTIONS.csv...

It counts the answers that end up under another question, and the weeks in which Reread asks
something. A question is answered as a teacher who knows the truth would answer it.
"""

import argparse
import csv
import tempfile
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from pathlib import Path

from reread import read_questions, sample
from reread.content import Exercise
from reread.course import Course
from reread.course.content.editions import wording, words
from reread.course.open_questions import Unanswered

SIZE = 10
FIRST_DAY = date(2024, 1, 1)
WAYS = {
    "results with text, no banks": ("", "results.csv", True),
    "banks and results with text, all of one name": ("questions.csv", "results.csv", True),
    "banks, and results with numbers alone": ("week{}.csv", "week{}-marks.csv", False),
}


def save(path: Path, rows: Iterable[Sequence[object]]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def add(course: Course, path: Path) -> int:
    """Add a file, and give the number of questions that it raised."""
    try:
        course.add_files(path)
    except Unanswered:
        course.add_files(path, similar="new")
        return 1
    return 0


def term(quizzes: list[list[Exercise]], way: str, folder: Path) -> str:
    bank_name, results_name, has_text = WAYS[way]
    book, asked = folder / "book.md", 0
    book.write_text(Path(sample.BOOK).read_text("utf-8")[:3000], encoding="utf-8")
    with Course.create(folder / "course.reread", book, method="lexical") as course:
        for week, quiz in enumerate(quizzes, 1):
            numbered, day = list(enumerate(quiz, 1)), FIRST_DAY + timedelta(weeks=week)
            if bank_name:
                rows = [
                    (n, q.text, " | ".join(q.choices), "".join(q.answers[:1])) for n, q in numbered
                ]
                header = "id", "question", "choices", "answer"
                asked += add(course, save(folder / bank_name.format(week), [header, *rows]))
            marks = [("s1", n, n / SIZE, day, q.text) for n, q in numbered]
            table = [("student", "exercise", "score", "time", "question text"), *marks]
            lines = table if has_text else [row[:-1] for row in table]
            asked += add(course, save(folder / results_name.format(week), lines))
        stored, misfiled = list(course.table("results").rows), 0
        for row in stored:
            week = (date.fromisoformat(str(row["time"])[:10]) - FIRST_DAY).days // 7
            true = quizzes[week - 1][round(float(str(row["score"])) * SIZE) - 1]
            found = course.content.exercises[str(row["exercise"])]
            is_right = words(found.text) == words(true.text)
            misfiled += not is_right or (bool(found.choices) and wording(found) != wording(true))
    total = sum(map(len, quizzes))
    return f"{len(stored)} of {total} stored, {misfiled} misfiled, asked {asked} times"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("banks", nargs="+", type=Path)
    for path in parser.parse_args().banks:
        questions = list(read_questions(path))
        quizzes = [questions[start : start + SIZE] for start in range(0, len(questions), SIZE)]
        for way in WAYS:
            with tempfile.TemporaryDirectory() as folder:
                print(f"{path}, {way}: {term(quizzes, way, Path(folder))}", flush=True)


if __name__ == "__main__":
    main()
