"""Measure how many of a book's short solutions give a key, and how well the keys mark.

    python benchmarks/solutions.py BOOK [--book NAME]

A short solution belongs to an exercise with no choices and no other key, and has at most 80
characters as stored, TeX included, whatever it says.
"""

import argparse
import re
from collections.abc import Sequence
from itertools import pairwise
from time import process_time

import reread
from reread.content import Exercise
from reread.students.marking import can_mark, mark

SHORT = 80
_TYPED = (
    (r"(?<=\d)(\\frac\{\d+\}\{\d+\})", r" \1"),
    (r"\\text\{([^{}]*)\}", r"\1"),
    (r"\^\{([-–]?\d+)\}", r"^\1"),
    (r"\\sqrt\{([^{}]*)\}", r"sqrt(\1)"),
    (r"\\frac\{(\d+)\}\{(\d+)\}", r"\1/\2"),
    (r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"(\1)/(\2)"),
    (r"\\,", " "),
    (r"(?<![(\d])(\d{1,3}),(\d{3})(?![\d,)])", r"\1\2"),
    (r"\\?\$|\\(?=%)", ""),
    ("×", " x "),
    ("[·⋅]", "*"),
    ("±", "+/-"),
    ("≤", "<="),
    ("≥", ">="),
)


def typed(solution: str) -> str:
    """Write a solution as on a keyboard, by rules that share no code with the marking."""
    for pattern, spelling in _TYPED:
        solution = re.sub(pattern, spelling, solution)
    return solution


def report(exercises: Sequence[Exercise]) -> None:
    short = [e for e in exercises if e.kind == "open" and 0 < len(e.solution) <= SHORT]
    start = process_time()
    marked = [exercise for exercise in short if can_mark(exercise)]
    print(f"finding a key: {(process_time() - start) / len(short) * 1000:.2f} ms of CPU")
    _share("short solutions that give a key", len(marked), len(short))
    with_key = [e for e in exercises if e.kind == "open" and can_mark(e)]
    print(f"keys from solutions of any length: {len(with_key)}")
    _share("own solution right", sum(mark(e, e.solution) == 1 for e in marked), len(marked))
    right = sum(mark(e, typed(e.solution)) == 1 for e in marked)
    _share("own solution right, as typed", right, len(marked))
    scores = [
        mark(one, following.solution)
        for one, following in pairwise(marked)
        if typed(one.solution).split() != typed(following.solution).split()
    ]
    wrong = sum(score is not None and score < 1 for score in scores)
    _share("next solution wrong or only partly right", wrong, len(scores))
    print(f"  marked right: {scores.count(1)}; sent back with advice: {scores.count(None)}")
    copies = [
        mark(exercise, asked[0])
        for exercise in marked
        if (asked := re.search(r"\$[^$]+\$(?=\W*$)", exercise.text))
        and typed(asked[0]).strip(". ") != typed(exercise.solution).strip(". ")
    ]
    _share("question's last formula not right", len(copies) - copies.count(1), len(copies))


def _share(name: str, count: int, total: int) -> None:
    print(f"{name}: {count} of {total}, {count / max(total, 1):.1%}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path")
    parser.add_argument("--book")
    arguments = parser.parse_args()
    report(reread.read_book(arguments.path, book=arguments.book).exercises)
