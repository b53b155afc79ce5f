"""Tell a file's format from its content."""

from reread.errors import InputError
from reread.formats import banks, books, results
from reread.formats.format import Format, Holds
from reread.formats.source import Source

FORMATS = (*results.FORMATS, *banks.FORMATS, *books.FORMATS)

_UNREAD = {
    "zip": "a zip archive of a kind",
    "office": "an old Word or Excel file",
    "text": "HTML, JSON, RTF or XML of a kind",
}


def detect(source: Source, wanted: Holds | None = None) -> Format:
    """The first format that the content matches, or one on request that holds what is wanted."""
    if source.container == "text" and not (source.data and source.text.strip()):
        raise InputError(f"{source.path} is empty. Save or export it again.")
    found = next((f for f in FORMATS if not f.on_request and f.fits(source)), None)
    if found is None or found.holds != wanted:
        requested = (f for f in FORMATS if f.on_request and f.holds == wanted and f.fits(source))
        found = next(requested, found)
    if found is None:
        raise InputError(
            f"{source.path} is {_UNREAD[source.container]} that Reread can't read. "
            "Give a book as Markdown or OpenStax CNXML, and questions as CSV."
        )
    return found
