"""How many of a book's sections get three drafted questions, and how long drafting takes.

    python benchmarks/drafts.py BOOK... [--sample FOLDER] [--seed N]

`--sample` writes a random 100 of each book's drafts, with their paragraphs, for someone to label.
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


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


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
    covered = sum(count >= 3 for count in counts.values())
    print(
        f"{name:16}{len(rows):5} drafts; three or more in {covered} of {len(book.sections)} "
        f"sections ({covered / len(book.sections):.0%}); {seconds:.1f} s, {cpu:.1f} s of CPU"
    )
    if sample and rows:
        paragraphs = {passage.id: passage.text for passage in book.passages}
        with (sample / f"to-label-{name}.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, [*rows[0], "paragraph"])
            writer.writeheader()
            for row in Random(seed).sample(rows, min(100, len(rows))):
                writer.writerow(row | {"paragraph": paragraphs[row["passage_id"]]})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("books", nargs="+", type=Path)
    parser.add_argument("--sample", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    for book_path in arguments.books:
        measure(book_path, arguments.sample, arguments.seed)
