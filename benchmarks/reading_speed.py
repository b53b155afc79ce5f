"""Time attaching a library to the physics course, and one student's list.

    python benchmarks/reading_speed.py DATA LIBRARY [--keep COURSE]

The cache of vectors starts empty, so attaching encodes its candidates.
"""

import argparse
import os
import random
import resource
import shutil
import tempfile
import time
from pathlib import Path

import numpy as np
from timing import REREAD, run

from reread.content import Results, Student
from reread.course import Course
from reread.course.advice import libraries
from reread.course.views.curriculum import curriculum
from reread.evaluation.simulation import simulate_class


def time_lists(course):
    """25 simulated students have answered 120 questions from the first 40 sections."""
    content, draw = course.content, random.Random(0)
    sections = list(content.sections)[:40]
    own = [name for name, links in content.links.items() if links[0].section in sections]
    questions, group = draw.sample(own, 120), simulate_class(content.derived(curriculum))
    names = list(group.abilities)
    course.add_results(Results("quiz", group.sit(questions), tuple(map(Student, names))))
    for source in libraries.attached(course.store).sources:
        course.decide_outside("approve", source=source.name)
    course.recommend(student=names[0])
    for occasion, subjects in (("gaps", []), ("missed", questions), ("section", sections)):
        times, items = [], 0
        for _ in range(200):
            asked = {occasion: draw.choice(subjects)} if subjects else {}
            start = time.perf_counter(), time.process_time()
            found = course.recommend(student=draw.choice(names), **asked)
            times.append((time.perf_counter() - start[0], time.process_time() - start[1]))
            items += sum(item.source == "library" for item in found)
        wall, cpu = 1000 * np.percentile(times, 95, axis=0)
        print(f"{occasion}: 95% in {wall:.1f} ms ({cpu:.1f} of CPU), {items / 200:.1f} items")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("library", type=Path)
    parser.add_argument("--keep", type=Path, help="copy the course here afterwards")
    arguments = parser.parse_args()
    book = arguments.data / "links" / "physics"
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "physics.reread")
        os.environ["REREAD_CACHE"] = folder
        run([*REREAD, "init", path, book / "book.md", book / "questions.csv"])
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        seconds, memory = run([*REREAD, "add", path, "library", arguments.library])
        cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        print(f"attach: {seconds:.1f} s ({cpu:.1f} of CPU), {memory:.0f} MB")
        with Course.open(path) as course:
            time_lists(course)
        if arguments.keep:
            shutil.copy(path, arguments.keep)


if __name__ == "__main__":
    main()
