"""Tell photographs of pages from other files, without opening them."""

import re

from reread.formats.io.files import Files, is_hidden
from reread.text.sorting import natural_key

PHOTO_MARK = re.compile(
    rb"\xff\xd8\xff|\x89PNG|II\*\0|MM\0\*|RIFF....WEBP|....ftyp(hei[cx]|mif1|avif)|BM....\0{4}",
    re.S,
)
PHOTO_SUFFIXES = (
    *(".jpg", ".jpeg", ".png", ".tif", ".tiff"),
    *(".webp", ".heic", ".heif", ".avif", ".bmp"),
)
_FROM_CAMERAS = (".aae", ".mov", ".mp4", ".xmp", "thumbs.db", "desktop.ini")
_LONGEST_NOTE = 2000


def photos_in(files: Files) -> list[str]:
    """Return a folder's pictures in order, unless it has a book of which they may be figures."""
    names = [name for name in files.names if not is_hidden(name)]
    photos = {name for name in names if name.lower().endswith(PHOTO_SUFFIXES)}
    others = [n for n in names if n not in photos and not n.lower().endswith(_FROM_CAMERAS)]
    are_notes = (name.endswith(".txt") and files.size(name) < _LONGEST_NOTE for name in others)
    if len(others) >= len(photos) or not all(are_notes):
        return []
    return sorted(photos, key=lambda name: natural_key(name.rpartition(".")[0].lower()))
