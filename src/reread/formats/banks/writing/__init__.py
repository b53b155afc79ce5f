"""Write notes into a bank's wrong-answer feedback, and change nothing else.

Each format's module has `write(source, notes) -> (content, ids of the questions noted)`, and
first takes out the notes of any earlier run.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path

from reread.errors import InputError
from reread.formats.banks import FORMATS
from reread.formats.banks.notes import Note
from reread.formats.io.source import Source
from reread.messages import Message

__all__ = ["Annotated", "Note", "annotate", "can_annotate", "check_writable"]

_MODULES = {"Moodle XML": "moodle", "GIFT": "gift", "QTI": "qti"}


@dataclass(frozen=True, slots=True)
class Annotated:
    """The bank's new content, and the ids of the questions that now have a note."""

    data: bytes = field(repr=False)
    noted: tuple[str, ...]


def annotate(data: bytes, notes: Mapping[str, Note | str], *, name: str = "The bank") -> Annotated:
    """Put each note, given by its question's id, into a Moodle XML, GIFT or QTI bank.

    A question with no note loses any that it had. `name` is the file's name, for messages.
    """
    source = Source(Path(name), data)
    writer = import_module(f"{__name__}.{_MODULES[check_writable(source)]}")
    given = {key: Note(note) if isinstance(note, str) else note for key, note in notes.items()}
    content, noted = writer.write(source, given)
    return Annotated(content, tuple(dict.fromkeys(noted)))


def can_annotate(data: bytes, *, name: str = "The bank") -> bool:
    """Say whether `annotate` can write notes into a bank with this content."""
    try:
        check_writable(Source(Path(name), data))
    except InputError:
        return False
    return True


def check_writable(source: Source) -> str:
    """The name of the bank's format, if notes can be written into it."""
    found = next((known.name for known in FORMATS if known.fits(source)), "")
    if found not in _MODULES:
        raise InputError(
            Message(
                "{file} has no place for feedback. Export the questions from your LMS as Moodle "
                "XML, GIFT or QTI, and annotate that file.",
                file=source.path,
            )
        )
    if source.is_folder:
        raise InputError(
            Message(
                "{file} is a folder. Annotate the zip file that it came from.", file=source.path
            )
        )
    return found
