"""A safe name for each student's sheet."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from hashlib import blake2b

from reread.formats.io.file_names import is_device
from reread.reports.rows import StudentRows


def file_names(students: Sequence[StudentRows]) -> list[str]:
    """Names that a teacher can match to students, and that differ on any file system."""
    stems = [_stem(s.id if s.name == s.id else f"{s.name}-{s.id}") for s in students]
    uses = Counter(stem.casefold() for stem in stems)
    return [
        f"{stem}.html"
        if uses[stem.casefold()] == 1 and not is_device(stem)
        else f"{stem}_{blake2b(student.id.encode(), digest_size=4).hexdigest()}.html"
        for stem, student in zip(stems, students, strict=True)
    ]


def _stem(name: str) -> str:
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", name))
    return "-".join(words)[:50].rstrip("-") or "student"
