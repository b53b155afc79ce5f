"""Books. Each format's module has `read_document(source, book) -> Document`."""

import re

from reread.formats.format import Format
from reread.formats.source import Source


def _is_cnxml(source: Source) -> bool:
    if source.is_folder:
        marks = ("collections/*.xml", "*collection.xml", "index.cnxml")
        return any(next(source.path.glob(mark), None) for mark in marks)
    head = source.text[:4000].lstrip()
    return head.startswith("<") and bool(re.search(r"cnx\.rice\.edu/(cnxml|collxml)", head))


def _is_markdown(source: Source) -> bool:
    other = r"\s*(<\?xml|<!doctype|<html|<quiz|\{\\rtf|(\[\s*)?\{\s*\")"
    return source.is_folder or not re.match(other, source.text[:4000], re.IGNORECASE)


FORMATS = (
    Format("PDF", "book", "books.pdf", ("pdf",), lambda _: True),
    Format("OpenStax CNXML", "book", "books.cnxml", ("folder", "text"), _is_cnxml),
    Format("Markdown", "book", "books.markdown", ("folder", "text"), _is_markdown),
)
