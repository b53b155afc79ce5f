"""Time and memory for a generated file with Numberbatch's layout and a million rows.

python benchmarks/numberbatch_memory.py BOOK QUESTIONS
"""

import gzip
import random
import sys
import tempfile
from pathlib import Path

from timing import REREAD, run

from reread.text.words import Analyser

ROWS = 1_000_000


def main() -> None:
    book, questions = sys.argv[1:]
    words = set(Analyser("en").words(Path(book).read_text(encoding="utf-8")))
    labels = [*words, *(f"word_{number}" for number in range(ROWS - len(words)))]
    random.shuffle(labels)
    vectors = [" ".join(f"{random.gauss(0, 0.06):.4f}" for _ in range(300)) for _ in range(10)]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "numberbatch.txt.gz")
        with gzip.open(path, "wt", compresslevel=1, encoding="utf-8") as file:
            file.write(f"{ROWS} 300\n")
            file.writelines(f"/c/en/{label} {random.choice(vectors)}\n" for label in labels)
        command = [*REREAD, "link", book, questions, "--method", "published"]
        for name in ("first use", "later"):
            seconds, megabytes = run(
                [*command, "--model", f"numberbatch:{path}"],
                REREAD_MODELS=folder,
                REREAD_CACHE=Path(folder, name),
            )
            print(f"{name}: {seconds:.1f} s, {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
