"""Tell a picture's description from what editors put in its place."""

import re

_NO_DESCRIPTION = re.compile(
    r"(?i).{,150}\.(?:png|jpe?g|gif|svg|webp|bmp|tiff?|[ew]mf|pdf)|"
    r"(?:alt(?:[ _-]?text)?|image|img|picture|pic|fig(?:ure)?|screen ?shot|bild|grafik|untitled)"
    r"(?:[\d\s_.:-]|at|[ap]m)*|(?:enter )?image description(?: here)?|"
    r"[a-z\d]+(?:_[a-z\d-]+){2,}|plot of chunk \S+"
)
_BY_OFFICE = re.compile(
    r"\s*(?:Description automatically generated|AI-generated content may be incorrect|"
    r"Automatiskt genererad beskrivning|Automatisch generierte Beschreibung).*"
)


def description(alt: str) -> str:
    """Return alt text, or "" if it is only a file's name or a placeholder such as "image1"."""
    alt = _BY_OFFICE.sub("", alt[:2000]) + alt[2000:]
    return "" if len(alt) < 160 and _NO_DESCRIPTION.fullmatch(alt.strip()) else alt
