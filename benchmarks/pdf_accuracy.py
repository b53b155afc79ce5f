"""How well PDFs are read: sections found with no outline, and Recall@3 beside Markdown's.

Usage: python benchmarks/pdf_accuracy.py DATA [FOLDER for the converted files]
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

import pypdfium2
from timing import REREAD

from reread import read_book
from reread.formats.books.pdf import read_document
from reread.formats.books.stream import Heading
from reread.formats.io.source import Source


def sections_found(path: Path) -> None:
    """The book's own table of contents says which sections there are, and on which pages."""
    front = "\n".join(
        page.get_textpage().get_text_range() for page in list(pypdfium2.PdfDocument(path))[:16]
    )
    listed = dict(re.findall(r"(?ms)^(\d+\.\d+) +[A-Z].*?[ .\n](\d+)\r?$", front))
    found: dict[str, str] = {}
    for item in read_document(Source(path), None).items:
        if isinstance(item, Heading) and item.level == 2:
            found.setdefault(item.title.split()[0], item.place.page)
    right = sum(found.get(number) == page for number, page in listed.items())
    searched = {section.number for section in read_book(path).sections}
    print(f"{path.name}: {len(listed.keys() & found.keys())} of {len(listed)} sections found,")
    print(f"  {right} on the right page, {len(searched & listed.keys())} of them searched")


def as_pdf(book: Path, folder: Path, outline: bool) -> Path:
    folder = folder / ("outline" if outline else "no-outline")
    if not (path := folder / "book.pdf").exists():
        folder.mkdir(parents=True, exist_ok=True)
        word = folder / "book.docx"
        subprocess.run(["pandoc", book, "-f", "markdown-tex_math_dollars", "-o", word], check=True)
        option = f'{{"ExportBookmarks":{{"type":"boolean","value":"{str(outline).lower()}"}}}}'
        profile = f"-env:UserInstallation={(folder / 'profile').resolve().as_uri()}"
        convert = ["--convert-to", f"pdf:writer_pdf_Export:{option}", "--outdir", folder, word]
        subprocess.run(
            ["soffice", profile, "--headless", *convert], check=True, capture_output=True
        )
    return path


def main(data: Path, folder: Path) -> None:
    sections_found(data / "files/pdf/abstract-algebra-2021-no-outline.pdf")
    links = data / "links/sociology"
    book = links / "book.md"
    for path in (book, as_pdf(book, folder, outline=True), as_pdf(book, folder, outline=False)):
        print(f"== {path.parent.name}/{path.name}", flush=True)
        files = [path, links / "questions.csv", links / "answers.csv"]
        subprocess.run([*REREAD, "evaluate", "links", *files], check=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]), Path(sys.argv[2] if len(sys.argv) > 2 else temporary))
