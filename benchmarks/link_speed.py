"""Time `reread link` as a whole process, beside its peers.

    python benchmarks/link_speed.py DATA/links [--peers PYTHON] [--large]

PYTHON is an interpreter that has sentence-transformers and fastembed.
"""

import argparse
import csv
import re
from functools import partial
from pathlib import Path

from timing import REREAD, measure, run


def link(book: Path, questions: Path, cache: Path, *options: str) -> tuple[float, float]:
    command = [*REREAD, "link", book, questions, "--format", "csv", *options]
    return run(command, REREAD_CACHE=cache)


def new_quiz(book: Path, questions: Path, folder: Path) -> tuple[float, float]:
    """Time 20 new questions, after one other has put the book in the cache."""
    with questions.open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    for name, part in (("old.csv", rows[:1]), ("new.csv", rows[1:21])):
        with (folder / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([header, *part])
    link(book, folder / "old.csv", folder)
    return link(book, folder / "new.csv", folder)


def tenfold(book: Path, questions: Path, folder: Path) -> tuple[float, float]:
    """Each copy's paragraphs differ by a word, so that none is found in the cache."""
    text = re.sub(r"(?m)^(#+) [\d.]+", r"\1", book.read_text(encoding="utf-8"))
    words = ["red", "blue", "green", "brown", "black", "white", "grey", "pink", "gold", "tan"]
    copies = [re.sub(r"(?m)^([^#\n].*)$", rf"\1 {word}", text) for word in words]
    (folder / "book.md").write_text("\n\n".join(copies), encoding="utf-8")
    return link(folder / "book.md", questions, folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--peers", metavar="PYTHON")
    parser.add_argument("--large", action="store_true", help="also time the slow cases")
    arguments = parser.parse_args()

    def files(name: str) -> tuple[Path, Path]:
        return arguments.data / name / "book.md", arguments.data / name / "questions.csv"

    sociology = files("sociology")
    run([*REREAD, "link", "--sample"])  # fetches the model
    measure("reread --help", lambda _: run([*REREAD, "--help"]), 7)
    measure("the sample", lambda f: run([*REREAD, "link", "--sample"], REREAD_CACHE=f))
    ours = measure("sociology", lambda folder: link(*sociology, folder))
    measure("sociology, 20 new questions, book cached", lambda f: new_quiz(*sociology, f))
    measure("physics, lexical", lambda f: link(*files("physics"), f, "--method", "lexical"))
    if arguments.large:
        measure("physics", lambda folder: link(*files("physics"), folder), 1)
        for name in ("physics", "elementary-algebra", "thinkcspy"):
            measure(f"{name}, 20 new questions", partial(new_quiz, *files(name)), 1)
        measure("swequad-sv", lambda folder: link(*files("swequad-sv"), folder), 1)
        measure("swequad-sv, 20 new questions", lambda f: new_quiz(*files("swequad-sv"), f), 1)
        large = measure("sociology ten times over", lambda f: tenfold(*sociology, f), 1)
        print(f"  {large / ours:.1f} times the time")
    for peer in ("fastembed", "sentence-transformers") if arguments.peers else ():
        command = [arguments.peers, Path(__file__).with_name("peers.py"), peer, *sociology]
        theirs = measure(f"sociology with {peer}", lambda _, command=command: run(command))
        print(f"  Reread is {theirs / ours:.1f} times as fast")


if __name__ == "__main__":
    main()
