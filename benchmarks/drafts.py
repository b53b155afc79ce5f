"""How many of a book's sections get three drafted questions, and how long drafting takes.

    python benchmarks/drafts.py BOOK... [--sample FOLDER] [--seed N]

`--sample` writes a random 100 of each book's drafts, with their sources, for someone to label.
"""

import argparse
import csv
import resource
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

from timing import REREAD, run

import reread

AROUND = 20  # words


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def source(row: dict[str, str], paragraph: str) -> str:
    """Return the run of a paragraph's words that has most of a draft's, with some around it."""
    asked, words = set(f"{row['question']} {row['answer']}".lower().split()), paragraph.split()
    size = min(len(asked), len(words))
    shared = [
        len(asked.intersection(map(str.lower, words[start : start + size])))
        for start in range(len(words) - size + 1)
    ]
    start = shared.index(max(shared))
    return " ".join(words[max(start - AROUND, 0) : start + size + AROUND])


def measure(path: Path, sample: Path | None, seed: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        output, before = Path(folder, "drafts.csv"), cpu_seconds()
        seconds, _ = run([*REREAD, "draft", path, "-o", output])
        cpu = cpu_seconds() - before
        with output.open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.DictReader(file))
    book = reread.read_book(path)
    name = path.parent.name if path.stem == "book" else path.stem
    counts = Counter(row["section"] for row in rows)
    meanings = sum("____" not in row["question"] for row in rows)
    covered = sum(count >= 3 for count in counts.values())
    print(
        f"{name:16}{len(rows):5} drafts ({meanings} with no blank); "
        f"three or more in {covered} of {len(book.sections)} "
        f"sections ({covered / len(book.sections):.0%}); {seconds:.1f} s, {cpu:.1f} s of CPU"
    )
    if sample and rows:
        paragraphs = {passage.id: passage.text for passage in book.passages}
        with (sample / f"to-label-{name}.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, [*rows[0], "paragraph"])
            writer.writeheader()
            for row in Random(seed).sample(rows, min(100, len(rows))):
                writer.writerow(row | {"paragraph": source(row, paragraphs[row["passage_id"]])})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("books", nargs="+", type=Path)
    parser.add_argument("--sample", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    for book_path in arguments.books:
        measure(book_path, arguments.sample, arguments.seed)
