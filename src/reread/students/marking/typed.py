"""Mark a short answer."""

import re
import unicodedata
from collections.abc import Sequence
from fnmatch import fnmatchcase

from reread.content import Exercise, Key
from reread.formats.banks.kinds import literal

_TYPOGRAPHY = str.maketrans("’‘“”−–", "''\"\"--")


def keys_of(exercise: Exercise) -> Sequence[Key]:
    return exercise.keys or [literal(answer) for answer in exercise.answers]


def mark_text(exercise: Exercise, response: str) -> float:
    """Return the credit of the first key that matches, as Moodle does."""
    given = _plain(response, exercise.case_sensitive)
    spellings = [given] if exercise.exact else [given, given.removesuffix(".")]
    for key in keys_of(exercise):
        text = _plain(key.text, exercise.case_sensitive)
        pattern = re.sub(r"\\(\*)|([?\[])", lambda found: f"[{found[1] or found[2]}]", text)
        if any(fnmatchcase(spelling, pattern) for spelling in spellings):
            return key.credit
    return 0.0


def _plain(text: str, case_sensitive: bool) -> str:
    """Even out the spaces, quotes and dashes that keyboards and reports change unasked."""
    text = " ".join(unicodedata.normalize("NFC", text).translate(_TYPOGRAPHY).split())
    return text if case_sensitive else text.lower()
