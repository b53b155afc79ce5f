"""How well worked examples are delimited, and how well a book's own exercises link.

Usage: python benchmarks/books_structure.py DATA
"""

import sys
from collections import defaultdict
from pathlib import Path
from statistics import mean

import reread
from reread.content import Book

END_MARK = "<!-- end of example -->"
SECTION_EXERCISES = ("practice-perfect", "everyday", "writing")


def true_examples(path: Path) -> list[range]:
    """List the lines of each example, from its heading to the comment that only scoring reads."""
    found, start = [], 0
    for number, line in enumerate(path.read_text("utf-8").split("\n"), 1):
        if line.startswith("#### Example"):
            start = number
        elif line == END_MARK:
            found.append(range(start, number))
    return found


def score_examples(path: Path) -> None:
    passages = reread.read_book(path).passages
    by_line = {passage.place.line: passage for passage in passages}
    units = defaultdict(set)
    for passage in passages:
        if passage.example:
            units[passage.example].add(passage.id)
    pairs = []
    for lines in true_examples(path):
        inside = [by_line[line] for line in lines if line in by_line]
        pairs.append(({passage.id for passage in inside}, units[inside[0].example]))
    shared = sum(len(true & found) for true, found in pairs)
    print(
        f"{path.parent.name}: {len(pairs)} examples,",
        f"exact {mean(true == found for true, found in pairs):.2f},",
        f"precision {shared / sum(len(found) for _, found in pairs):.2f},",
        f"recall {shared / sum(len(true) for true, _ in pairs):.2f}",
    )


def score_own_exercises(book: Book) -> None:
    """Link the end-of-section exercises by their text alone, with their places hidden."""
    exercises = [e for e in book.exercises if e.category in SECTION_EXERCISES]
    section_of = {exercise.id: exercise.section for exercise in exercises}
    links = reread.link(book, exercises, top=1, alone=True, hints=False)
    print(
        f"{book.title}: {len(exercises)} exercises,",
        f"Recall@1 {mean(link.section == section_of[link.exercise] for link in links):.3f},",
        f"not-in-book {mean(link.status == 'not-in-book' for link in links):.3f}",
    )


def main(data: Path) -> None:
    for name in ("elementary-algebra", "calculus-1"):
        score_examples(data / "links" / name / "book.md")
    score_own_exercises(reread.read_book(data / "openstax" / "elementary-algebra"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
