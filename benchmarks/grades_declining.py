"""Train on one subject's lessons, and count how often the model declines its own and the others.

    python benchmarks/grades_declining.py DATA

Its own are those of a third of the units, which the fit doesn't see. The others are the same
publisher's lessons in other subjects, each judged alone, and the sections of two books.
"""

import json
import sys
from collections import defaultdict
from pathlib import Path

from reread import grades
from reread.grades.training import folds

MOST_OTHERS = 200
PUBLISHERS = ("oak-england", "siyavula-south-africa")
BOOKS = ("sociology", "thinkcspy")


def declined(model, lessons):
    some = lessons[:: len(lessons) // MOST_OTHERS + 1]
    reasons = [each.reason for each in grades.predict(some, model)]
    judged = [reason for reason in reasons if not reason.startswith("too short")]
    return f"{sum(map(bool, judged)) / len(judged):.2f}"


def by_subject(path):
    with path.open(encoding="utf-8") as lines:
        subject_of = {row["id"]: row["subject"] for row in map(json.loads, lines)}
    subjects = defaultdict(list)
    for lesson in grades.graded_lessons(path):
        subjects[subject_of[lesson.id]].append(lesson)
    return dict(sorted(subjects.items()))


def main(data):
    books = {
        name: grades.read_lessons(data / "links" / name / "book.md", sections=True)[::3]
        for name in BOOKS
    }
    for publisher in PUBLISHERS:
        subjects = by_subject(data / "grades" / f"{publisher}.jsonl")
        for subject, own in subjects.items():
            fold = folds(own, 3)
            model = grades.train([lesson for lesson, n in zip(own, fold, strict=True) if n])
            unseen = [lesson for lesson, n in zip(own, fold, strict=True) if not n]
            others = [
                f"{name} {declined(model, lessons)}"
                for name, lessons in (subjects | books).items()
                if name != subject
            ]
            print(f"{publisher}, {subject}: its own {declined(model, unseen)};", *others)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
