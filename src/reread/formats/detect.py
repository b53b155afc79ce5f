"""Tell a file's format from its content.

To add a format, write its module and add a row to `FORMATS`. A book's module has
`read_document(source, book) -> Document`; a bank's has `read_bank(source) -> Bank`.
"""

import re
from collections.abc import Callable
from importlib import import_module
from types import ModuleType
from typing import Literal, NamedTuple

from reread.errors import InputError
from reread.formats.columns import QUESTION_COLUMNS
from reread.formats.source import Source
from reread.formats.table import is_table


class Format(NamedTuple):
    name: str
    holds: Literal["book", "questions"]
    module: str
    matches: Callable[[Source], bool]

    def reader(self) -> ModuleType:
        return import_module(f"reread.formats.{self.module}")


def _is_cnxml(source: Source) -> bool:
    if source.is_folder:
        marks = ("collections/*.xml", "*collection.xml", "index.cnxml")
        return any(next(source.path.glob(mark), None) for mark in marks)
    head = source.text[:4000].lstrip()
    return head.startswith("<") and bool(re.search(r"cnx\.rice\.edu/(cnxml|collxml)", head))


def _is_csv(source: Source) -> bool:
    return not source.is_folder and is_table(source.text, QUESTION_COLUMNS)


def _is_markdown(source: Source) -> bool:
    other = r"\s*(<\?xml|<!doctype|<html|<quiz|\{\\rtf|(\[\s*)?\{\s*\")"
    return source.is_folder or not re.match(other, source.text[:4000], re.IGNORECASE)


FORMATS = (
    Format("OpenStax CNXML", "book", "cnxml", _is_cnxml),
    Format("CSV", "questions", "question_table", _is_csv),
    Format("Markdown", "book", "markdown", _is_markdown),
)

_UNREAD = {
    b"%PDF-": "a PDF",
    b"PK\x03\x04": "a zip archive (such as DOCX, XLSX or EPUB)",
    b"\xd0\xcf\x11\xe0": "an old Word or Excel file",
}


def detect(source: Source) -> Format:
    """The first format that the content matches."""
    if not source.is_folder:
        for signature, name in _UNREAD.items():
            if source.data.startswith(signature):
                raise _unread(source, name)
        if not source.data or not source.text.strip():
            raise InputError(f"{source.path} is empty. Save or export it again.")
    for candidate in FORMATS:
        if candidate.matches(source):
            return candidate
    raise _unread(source, "HTML, JSON, RTF or XML of a kind")


def _unread(source: Source, name: str) -> InputError:
    return InputError(
        f"{source.path} is {name} that Reread can't read. "
        "Give a book as Markdown or OpenStax CNXML, and questions as CSV."
    )
