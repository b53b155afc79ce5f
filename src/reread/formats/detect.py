"""Tell a file's format from its content."""

from reread.errors import InputError
from reread.formats import banks, books, results
from reread.formats.format import Format, Holds
from reread.formats.io.source import READABLE, Source

FORMATS = (*results.FORMATS, *banks.FORMATS, *books.FORMATS)

_UNREAD = {
    "zip": "is a zip archive with nothing in it that Reread reads.",
    "office": "is an old or password-locked Office file. Save it as DOCX, PPTX or XLSX, unlocked.",
    "text": "is JSON, RTF or XML of a kind that Reread can't read.",
}


def detect(source: Source, wanted: Holds | None = None) -> Format:
    """The first format that the content matches, or one on request that holds what is wanted."""
    if source.container == "text" and not (source.data and source.text.strip()):
        raise InputError(f"{source.path} is empty. Save or export it again.")
    # Trying a long book as a table is slow, and its prose has commas enough to pass for one.
    known = [f for f in FORMATS if f.holds != "results"] if books.has_headings(source) else FORMATS
    found = next((f for f in known if not f.on_request and f.fits(source)), None)
    if found is None or found.holds != wanted:
        requested = (f for f in FORMATS if f.on_request and f.holds == wanted and f.fits(source))
        found = next(requested, found)
    if found is None:
        raise InputError(f"{source.path} {_UNREAD[source.container]} {READABLE}")
    return found
