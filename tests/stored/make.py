"""Store what a release makes, for later ones to open: python -m tests.stored.make NEW_FOLDER

Run it once for each release that changes a stored format. Never change a folder afterwards.
"""

import json
import shutil
import sys
import tempfile
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import reread
from reread import accounts, grades, library, sample
from reread.content import Answer, Resource, Results, Student
from reread.course.trials import enrolment
from reread.formats.io.saving import json_text

TABLES = (
    "sections passages questions links concepts topics corrections imports students results "
    "former-results readings advice trials"
)


def held_by(folder: Path) -> dict:
    """What a user gets out of the course, the library and the grade model in a folder."""
    with reread.Course.open(folder / "course.db") as course:
        tables = {name: list(course.table(name).rows) for name in TABLES.split()}
    with library.Library.open(folder / "library") as shelf:
        items = [[i.id, i.title, i.text, i.licence, i.categories] for i in shelf]
        found = [hit.id for hit in shelf.search({"photosynthesis": 1}, limit=1)]
    lessons = [Resource(id, title, text) for id, title, text, *_ in items]
    placed = [
        [p.id, p.grade, p.low, p.high] for p in grades.predict(lessons, folder / "grades.npz")
    ]
    held = {"course": tables, "library": items, "found": found, "grades": placed}
    return json.loads(json.dumps(held, default=str))


def _course(folder: Path, book: reread.Book) -> str:
    bank = reread.read_questions(sample.QUESTIONS)
    book = replace(book, sections=book.sections[:3], glossary=book.glossary[:10])
    bank = replace(bank, exercises=bank.exercises[:15])
    students = tuple(Student(f"s{n}", f"Student {name}", "7A") for n, name in enumerate("ÅBC", 1))

    def quiz(score: float) -> Results:
        marks = [(s.id, e.id, score * (s.id == "s2")) for s in students for e in bank[10:14]]
        return Results("quiz", [Answer(*mark, datetime(2027, 1, 1)) for mark in marks], students)

    with reread.Course.create(folder / "course.db", book, bank) as course:
        course.add_results(quiz(0.5))
        course.add_results(quiz(1))
        course.record_reading(student="s1", section="1.3", seconds=90)
        course.correct("pin", "link", "q01", "1.2")
        course.release(["q15"])
        course.add_library(folder / "library")
        course.pin_outside("1.3", "Enzymes")
        course.recommend(student="s1")
        enrolment.start(course.store, "spring", seed=1)
        enrolment.end(course.store, "spring")
        return next(iter(accounts.new_codes(course.store, course.students()[:1]).values()))


def main(target: Path) -> None:
    book = reread.read_book(sample.BOOK)
    articles = [
        Resource(s.id, s.title, "\n\n".join(p.text for p in s.passages[:3]), licence="MIT")
        for s in book.sections[3:9]
    ]
    lessons = [
        Resource(p.id, s.title, p.text, grades=(6 + int(s.id[0]),), group=s.id)
        for s in book.sections
        for p in s.passages
        if len(p.text.split()) > 40
    ]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        library.add(folder / "library", articles)
        grades.save_model(grades.train(lessons), folder / "grades.npz")
        code = _course(folder, book)
        expected = held_by(folder) | {"code": code}
        (folder / "expected.json").write_text(json_text(expected), encoding="utf-8")
        shutil.copytree(folder, target, ignore=shutil.ignore_patterns("*.lock"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
