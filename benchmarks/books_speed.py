"""Time to read a book at one and at ten times its size, and to refuse bad files under a cap.

Usage: python benchmarks/books_speed.py     (needs pandoc; the cap on memory needs Linux)
"""

import resource
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterator
from pathlib import Path

from reread.formats import read_book
from reread.sample import BOOK

WRITERS = {"md": "", "html": "html", "epub": "epub", "docx": "docx", "odt": "odt", "txt": "plain"}
MEMORY, SECONDS = 2_000_000_000, 60


def seconds(path: Path) -> float:
    times = []
    for _ in range(3):
        start = time.process_time()
        read_book(path)
        times.append(time.process_time() - start)
    return min(times)


def scaling(folder: Path) -> None:
    for ending, writer in WRITERS.items():
        times = []
        for copies in (5, 50):
            path = source = folder / f"{copies}.md"
            source.write_text(BOOK.read_text(encoding="utf-8") * copies, encoding="utf-8")
            if writer:
                path = source.with_suffix(f".{ending}")
                options = ["-f", "commonmark_x-gfm_auto_identifiers", "-t", writer, "--quiet"]
                subprocess.run(["pandoc", source, *options, "-s", "-o", path], check=True)
            times.append(seconds(path))
        words = len(source.read_text(encoding="utf-8").split())
        print(
            f"{ending:5}{words:,} words {times[1]:.2f} s, {times[1] / times[0]:.1f} times a tenth"
        )


def bad_files(folder: Path) -> Iterator[Path]:
    def zipped(name: str, member: str, piece: bytes, count: int) -> Path:
        with zipfile.ZipFile(folder / name, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            with archive.open(member, "w") as file:
                for _ in range(count):
                    file.write(piece)
            archive.writestr("other.txt", "")
        return folder / name

    yield zipped("unpacks-to-1-GB.zip", "a.md", bytes(1_000_000), 1001)
    yield zipped("outside.zip", "../a.md", b"Text.", 1)
    yield zipped("40-million-tags.zip", "a.html", b"<p>a" * 1_000_000, 40)
    entities = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(12))
    bomb = f'<!DOCTYPE a [<!ENTITY e0 "a">{entities}]><a>&e12;</a>'
    yield zipped("entities.epub", "META-INF/container.xml", bomb.encode(), 1)
    texts = {
        "deep.html": "<html>" + "<div>" * 1_000_000,
        "one-paragraph.html": "<html><p>" + "\\( a " * 1_000_000,
        "one-paragraph.txt": "a " * 5_000_000,
        "short-lines.txt": "A\n\n" * 3_000_000,
        "deep.ipynb": '{"cell_type": ' + "[" * 1_000_000,
        "includes-itself.md": "# A\n\n" + "{{#include includes-itself.md}}\n" * 100_000,
    }
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
        yield folder / name
    (folder / "cut.docx").write_bytes((folder / "outside.zip").read_bytes()[:100])
    yield folder / "cut.docx"


def refusals(folder: Path) -> None:
    for path in bad_files(folder):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        done = subprocess.run(
            [sys.executable, "-m", "reread", "inspect", path.name],
            cwd=folder,
            capture_output=True,
            text=True,
            timeout=SECONDS,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY)),
        )
        used = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        print(f"{path.name:22}{used:5.1f} s  {done.stderr.strip()[-150:]}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        refusals(Path(temporary))
        scaling(Path(temporary))
