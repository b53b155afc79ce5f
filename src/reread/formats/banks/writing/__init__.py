"""Write notes into a bank's wrong-answer feedback, and change no question.

Each format's module has `write(source, notes) -> (content, ids of the questions noted)`, and
first takes out the notes of any earlier run. Moodle's formats also get a category for the copies.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path

from reread.errors import InputError
from reread.formats.banks import FORMATS
from reread.formats.banks.copies import CATEGORY
from reread.formats.banks.notes import Note
from reread.formats.io.source import Source
from reread.messages import Message

__all__ = ["Annotated", "Note", "annotate", "can_annotate", "check_writable", "import_steps"]

_MODULES = {"Moodle XML": "moodle", "GIFT": "gift", "QTI": "qti"}


@dataclass(frozen=True, slots=True)
class Annotated:
    """The bank's new content, the ids of the questions that have a note, and its format."""

    data: bytes = field(repr=False)
    noted: tuple[str, ...]
    format: str = ""


def annotate(data: bytes, notes: Mapping[str, Note | str], *, name: str = "The bank") -> Annotated:
    """Put each note, given by its question's id, into a Moodle XML, GIFT or QTI bank.

    A question with no note loses any that it had. `name` is the file's name, for messages.
    """
    source = Source(Path(name), data)
    form = check_writable(source)
    writer = import_module(f"{__name__}.{_MODULES[form]}")
    given = {key: Note(note) if isinstance(note, str) else note for key, note in notes.items()}
    content, noted = writer.write(source, given)
    return Annotated(content, tuple(dict.fromkeys(noted)), form)


def import_steps(form: str) -> Message:
    """Say what a teacher must do with an annotated bank of this format for students to see it."""
    if form == "QTI":
        return Message(
            "Canvas imports the file as copies, unless you tick “Overwrite assessment content "
            "with matching IDs”. Give students the imported quiz. Attempts that are already made "
            "get no notes."
        )
    return Message(
        "In Moodle, import the file into the course’s question bank, with “Get category from "
        "file” ticked and “Get context from file” unticked. Then build a new quiz from the copies "
        "in the category “{category}”. Existing quizzes don’t change.",
        category=CATEGORY,
    )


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
    if found == "QTI 3":
        raise InputError(
            Message(
                "{file} is QTI 3, which Reread reads but can't write notes into. Export the "
                "questions as QTI 2.1, QTI 1.2, Moodle XML or GIFT, and annotate that file.",
                file=source.path,
            )
        )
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
