"""OCR on simulated scans and photographs: seconds a page, words read right, and Recall@3.

Usage: python benchmarks/scans.py speed DATA [PAGES]
       python benchmarks/scans.py words DATA
       python benchmarks/scans.py recall DATA FOLDER [CHAPTERS]

`recall` keeps its files in FOLDER and its pages in the usual cache, so it can be run again cheaply.
"""

import csv
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import pypdfium2
from printing import photographed_page, printed, scanned
from timing import REREAD

from reread import read_book

TITLE = "Introduction to Sociology"


def words_of(path: Path) -> Counter[str]:
    passages = read_book(path).passages
    return Counter(word for passage in passages for word in re.findall(r"\w+", passage.text))


def speed(data: Path, folder: Path, pages: int = 12) -> None:
    book = (data / "links/sociology/book.md").read_text()[: 8000 * pages]
    (path := folder / "scan.pdf").write_bytes(scanned(printed(book, TITLE), range(pages)))
    for run in ("first run", "from the cache"):
        started, used = time.perf_counter(), time.process_time()
        words = words_of(path).total()
        wall, processor = time.perf_counter() - started, time.process_time() - used
        print(f"{run}: {wall / pages:.2f} s a page ({processor / pages:.2f} s of processor time)")
    print(f"{pages} pages of {words / pages:.0f} words")


def words(data: Path, folder: Path) -> None:
    syllabus = (data / "grades/hessen-curriculum-de.jsonl").read_text().splitlines()
    texts = {
        "English": (data / "links/sociology/book.md").read_text(),
        "Swedish": (data / "links/swequad-sv/book.md").read_text(),
        "German": "\n\n".join(" ".join(json.loads(line)["text"].split()) for line in syllabus),
    }
    for language, text in texts.items():
        pdf = printed(text[:14_000], TITLE)
        first = pypdfium2.PdfDocument.new()
        first.import_pages(pypdfium2.PdfDocument(pdf), [0])
        first.save(folder / "printed.pdf")
        (folder / "scan.pdf").write_bytes(scanned(pdf, range(1)))
        photographed_page(pdf, 0).save(folder / "photo.jpg", quality=80)
        right = words_of(folder / "printed.pdf")
        accented = Counter({word: count for word, count in right.items() if not word.isascii()})
        for name in ("scan.pdf", "photo.jpg"):
            found = words_of(folder / name)
            print(
                f"{language}, {name}: {(right & found).total()} of {right.total()} words, "
                f"{(accented & found).total()} of {accented.total()} with accents"
            )


def recall(data: Path, folder: Path, chapters: int = 21) -> None:
    links = data / "links/sociology"
    book = (links / "book.md").read_text().partition(f"\n# {chapters + 1} ")[0]
    folder.mkdir(parents=True, exist_ok=True)
    (markdown := folder / "book.md").write_text(book)
    if not (scan := folder / f"scan-{chapters}.pdf").exists():
        scan.write_bytes(scanned(printed(book, TITLE)))
    with (links / "answers.csv").open() as whole, (folder / "answers.csv").open("w") as part:
        header, *rows = csv.reader(whole)
        kept = [row for row in rows if int(row[1].partition(".")[0]) <= chapters]
        csv.writer(part).writerows([header, *kept])
    for path in (markdown, scan):
        print(f"== {path.name}", flush=True)
        files = [path, links / "questions.csv", folder / "answers.csv"]
        subprocess.run([*REREAD, "evaluate", "links", *files], check=True)


if __name__ == "__main__":
    measure, data, *rest = sys.argv[1:]
    if measure == "recall":
        recall(Path(data), Path(rest[0]), *map(int, rest[1:]))
    else:
        with tempfile.TemporaryDirectory() as temporary:
            os.environ["REREAD_CACHE"] = temporary
            {"speed": speed, "words": words}[measure](Path(data), Path(temporary), *map(int, rest))
