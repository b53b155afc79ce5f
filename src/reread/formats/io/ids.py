"""Ids made from content, so that editing one paragraph or question changes no other's id."""

import re
from collections.abc import Iterable
from hashlib import blake2b


class Ids:
    """Hands out ids that are unique among themselves and the `taken` ones."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._uses = dict.fromkeys(taken, 1)

    def __contains__(self, name: str) -> bool:
        return name in self._uses

    def claim(self, wanted: str) -> str:
        """Reserve and return `wanted`, with -2, -3 and so on added if it is in use."""
        name = wanted
        while name in self._uses:
            self._uses[wanted] += 1
            name = f"{wanted}-{self._uses[wanted]}"
        self._uses[name] = 1
        return name

    def for_content(self, letter: str, *texts: str) -> str:
        """Claim an id hashed from `texts`, after a `letter` that keeps it from being a number."""
        content = "\n".join(texts).encode(errors="replace")
        return self.claim(letter + blake2b(content, digest_size=5).hexdigest())


def is_hash(name: str) -> bool:
    """Whether an id was made from content, so that it means nothing to a reader."""
    return bool(re.fullmatch(r"(?:[a-z]|[a-z]+-)[0-9a-f]{10}(?:-\d+)?", name))
