"""Messages that several readers share."""

from collections.abc import Collection

from reread.messages import Message

READABLE = Message(
    "Give a book as PDF, EPUB, DOCX, HTML, Markdown, LaTeX, PreTeXt, Sphinx, text or slides; "
    "questions as Moodle XML, GIFT, Aiken, QTI, a table or a numbered list; "
    "and results as CSV, XLSX or ODS."
)
DOWNLOAD_AGAIN = Message("Download or export it again.")
CONTENT_NAMES = {
    "book": Message("a book"),
    "questions": Message("questions"),
    "results": Message("results"),
}
"""What a file holds, as it is named inside a sentence."""


def first_and_more(names: Collection[str]) -> str:
    """Name the first of several files, and count the others."""
    first = next(iter(names))[:80]
    if len(names) == 1:
        return first
    return Message("{first} and {count} more", first=first, count=len(names) - 1)


def pictures_named(names: Collection[str]) -> Message:
    return Message("the picture {names}", names=first_and_more(names))


def locked(file: object) -> Message:
    return Message("{file} is locked with a password. Save it without one.", file=file)
