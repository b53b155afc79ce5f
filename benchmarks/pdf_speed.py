"""Time to read a PDF of about 400 pages, ten copies of it, and to draw all its crops.

Usage: python benchmarks/pdf_speed.py DATA/files/pdf/abstract-algebra-2021-no-outline.pdf
"""

import sys
import tempfile
import time
from pathlib import Path

import pypdfium2
from timing import REREAD, measure, run

from reread import read_book


def repeated(path: Path, times: int, out: Path) -> Path:
    book, copies = pypdfium2.PdfDocument(path), pypdfium2.PdfDocument.new()
    for _ in range(times):
        copies.import_pages(book)
    copies.save(out)
    return out


def main(path: Path, folder: Path) -> None:
    tenfold = repeated(path, 10, folder / "tenfold.pdf")
    once = measure("reread inspect", lambda _: run([*REREAD, "inspect", path]))
    more = measure("ten times the pages", lambda _: run([*REREAD, "inspect", tenfold]), repeats=1)
    print(f"{more / once:.1f} times as long")
    start = time.process_time()
    read_book(tenfold)
    print(f"read_book, ten times the pages: {time.process_time() - start:.2f} s of CPU")
    start = time.process_time()
    book = read_book(path)
    read = time.process_time()
    megabytes = sum(map(len, book.images.values())) / 1e6
    print(f"read_book: {read - start:.2f} s of CPU")
    print(f"{len(book.images)} crops: {time.process_time() - read:.2f} s, {megabytes:.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]), Path(temporary))
