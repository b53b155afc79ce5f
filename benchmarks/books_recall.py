"""Recall@3 for one Markdown book, and for that book as pandoc and LibreOffice save it.

Usage: python benchmarks/books_recall.py DATA/links/sociology [FOLDER for the converted files]
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from timing import REREAD

PANDOC = {
    "epub3": "epub",
    "epub2": "epub",
    "docx": "docx",
    "odt": "odt",
    "html": "html",
    "latex": "tex",
    "rst": "rst",
}
LIBREOFFICE = ("epub", "docx", "html", "txt")


def converted(book: Path, folder: Path) -> list[Path]:
    paths = []
    for writer, ending in PANDOC.items():
        paths.append(path := folder / f"pandoc-{writer}.{ending}")
        options = ["-f", "markdown-tex_math_dollars", "-t", writer, "-s", "-M", "title=Book"]
        if not path.exists():
            subprocess.run(["pandoc", book, *options, "-o", path], check=True)
    for ending in LIBREOFFICE:
        paths.append(path := folder / "libreoffice" / f"pandoc-odt.{ending}")
        profile = f"-env:UserInstallation={(folder / 'profile').resolve().as_uri()}"
        options = ["--headless", "--convert-to", ending, "--outdir", path.parent]
        if not path.exists():
            command = ["soffice", profile, *options, folder / "pandoc-odt.odt"]
            subprocess.run(command, check=True, capture_output=True)
    return paths


def main(data: Path, folder: Path) -> None:
    for book in (data / "book.md", *converted(data / "book.md", folder)):
        print(f"== {book.parent.name}/{book.name}", flush=True)
        files = [book, data / "questions.csv", data / "answers.csv"]
        subprocess.run([*REREAD, "evaluate", "links", *files], check=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]), Path(sys.argv[2] if len(sys.argv) > 2 else temporary))
