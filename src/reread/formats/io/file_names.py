"""Names under which a file can be kept on Windows, macOS and Linux alike."""

import re

_FORBIDDEN = re.compile(r'[\x00-\x1f\\/:*?"<>|]')
_DEVICE = re.compile(r"(con(in\$|out\$)?|prn|aux|nul|(com|lpt)[\d¹²³]) *(\.|$)", re.IGNORECASE)
_MOST_BYTES = 200


def is_device(name: str) -> bool:
    """Whether Windows takes the name for a device, as it does `con.txt`."""
    return bool(_DEVICE.match(name))


def portable(name: str) -> str:
    """Make a name safe to keep inside one folder. A long name keeps its end, with its suffix."""
    short = _FORBIDDEN.sub("_", name).encode(errors="replace")[-_MOST_BYTES:]
    plain = short.decode(errors="ignore").strip(". ")
    return f"_{plain}" if not plain or is_device(plain) else plain
