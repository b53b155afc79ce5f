"""Time advice, gaps and reports for a simulated class of 30 on a real book.

python benchmarks/advice_speed.py BOOK QUESTIONS [--keep COURSE]
"""

import argparse
import os
import random
import shutil
import statistics
import tempfile
import time
from datetime import timedelta
from pathlib import Path

from timing import REREAD, run

from reread.content import Results
from reread.course import Course
from reread.course.views.curriculum import curriculum
from reread.evaluation.simulation import START, simulate_class

STUDENTS, SECTIONS, QUESTIONS_A_SECTION, ROUNDS = 30, 40, 5, 500


def build(path: Path, book: Path, questions: Path) -> None:
    with Course.create(path, book, questions, method="lexical") as course:
        tree = course.content.derived(curriculum)
        quizzes: dict[str, list[str]] = {section: [] for section in course.content.sections}
        for name, tags in tree.exercises.items():
            if tags.sure:
                quizzes[tags.main[0]].append(name)
        taught = [section for section, names in quizzes.items() if names][:SECTIONS]
        simulated = simulate_class(tree, STUDENTS, hard_topics=taught[4::12])
        answers = [
            answer
            for day, section in enumerate(taught)
            for answer in simulated.sit(
                quizzes[section][:QUESTIONS_A_SECTION], time=START + timedelta(day)
            )
        ]
        course.add_results(Results("simulated", answers))
        course.release()


def answer_and_advise(path: Path, occasion: str) -> None:
    dice, times = random.Random(0), []
    with Course.open(path) as course:
        students = [person.id for person in course.students()]
        links = [links[0] for links in course.content.links.values() if links]
        for _ in range(ROUNDS + 1):
            student, link = dice.choice(students), dice.choice(links)
            asked = {"missed": {"missed": link.exercise}, "section": {"section": link.section}}
            start = time.perf_counter(), time.process_time()
            course.record_answer(student=student, exercise=link.exercise, score=0)
            course.recommend(student=student, **asked.get(occasion, {}))
            times.append((time.perf_counter() - start[0], time.process_time() - start[1]))
    wall, cpu = (1000 * statistics.quantiles(own, n=20)[-1] for own in zip(*times[1:], strict=True))
    print(
        f"record_answer, recommend ({occasion}), 95th percentile: {wall:.1f} ms, CPU {cpu:.1f} ms"
    )


def whole_process(*arguments: object) -> None:
    times = []
    for _ in range(5):
        before = sum(os.times()[2:4])
        wall, _ = run([*REREAD, *arguments])
        times.append((wall, sum(os.times()[2:4]) - before))
    wall, cpu = map(statistics.median, zip(*times, strict=True))
    print(f"{arguments[0]}, median: {wall:.2f} s, CPU {cpu:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("book", type=Path)
    parser.add_argument("questions", type=Path)
    parser.add_argument("--keep", type=Path, help="Make the course here, or use the one there.")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = given.keep or Path(folder, "course.reread")
        if not path.exists():
            build(path, given.book, given.questions)
        for occasion in ("missed", "gaps", "section"):
            answer_and_advise(shutil.copy(path, Path(folder, f"{occasion}.reread")), occasion)
        whole_process("gaps", path, "--format", "csv")
        whole_process("report", path, "-o", Path(folder, "report"))


if __name__ == "__main__":
    main()
