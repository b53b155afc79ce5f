"""The characters that text may hold when it is stored."""


def storable(text: str) -> str:
    """Remove what PostgreSQL or UTF-8 can't hold: NUL, and halves of surrogate pairs."""
    return text.replace("\0", "").encode(errors="replace").decode()
