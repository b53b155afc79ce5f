"""What callers send. An unknown field is refused, so that a misspelt one isn't lost."""

from datetime import datetime
from typing import Annotated, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

from reread import limits
from reread.content import AnswerKind
from reread.course.answers.recording import LONGEST_NAME, LONGEST_RESPONSE
from reread.course.types import Action, CorrectionKind
from reread.formats.markup.tex import tidy
from reread.text.characters import storable

MOST_ITEMS = 5_000

T = TypeVar("T")


def _as_stored(name: str) -> str:
    """An id comes back exactly as it was given, or is refused."""
    if tidy(storable(name)) != name:
        raise ValueError("an id is in Unicode form NFC, with no space at its ends and no NUL")
    return name


Id = Annotated[
    str, StringConstraints(min_length=1, max_length=LONGEST_NAME), AfterValidator(_as_stored)
]
Line = Annotated[str, StringConstraints(max_length=LONGEST_NAME), AfterValidator(storable)]
Text = Annotated[str, StringConstraints(max_length=LONGEST_RESPONSE)]
Long = Annotated[str, StringConstraints(max_length=5 * limits.PASSAGE_LENGTH.most)]
Few = Annotated[list[T], Field(max_length=100)]
Many = Annotated[list[T], Field(min_length=1, max_length=MOST_ITEMS)]
Top = Annotated[int, Field(ge=1, le=20)]
Language = Literal["en", "sv", "de"]


class Body(BaseModel):
    model_config = ConfigDict(
        extra="forbid", coerce_numbers_to_str=True, use_attribute_docstrings=True
    )


class NewCourse(Body):
    name: Id
    language: Line | None = None
    """The book's, such as `sv`. It is detected if left out."""
    method: Literal["default", "lexical"] = "default"
    """`lexical` links by words alone, and needs no model."""


class NewPassage(Body):
    id: Id | None = None
    text: Long


class NewSection(Body):
    """Give `text`, with empty lines between its paragraphs, or `passages`."""

    id: Id
    title: Line = ""
    number: Line = ""
    """The one that the book prints."""
    chapter: Line = ""
    text: Long = ""
    passages: Many[NewPassage] | None = None


class AskedQuestion(Body):
    id: Id | None = None
    question: Text
    choices: Few[Text] = []
    answer: Text | Few[Text] = ""
    """The right choices, by text or letter. With no choices, the accepted answers."""
    solution: Text = ""


class NewQuestion(AskedQuestion):
    id: Id


class NewTopic(Body):
    id: Id
    title: Line
    description: Text = ""
    parent: Id | None = None


class NewStudent(Body):
    id: Id
    name: Line = ""
    email: Line = ""
    group: Line = Field("", alias="class")


class ToLink(Body):
    questions: Many[AskedQuestion]
    top: Top = 3


class Release(Body):
    ids: Many[Id] | None = None
    """Leave it out for every question that the course has now."""
    released: bool = True


class NewCorrection(Body):
    """A `link` ties a question to a section, a `concept` a section to a name, a `topic` a
    question to a topic, and a `reading` a section or topic to a section or an address."""

    action: Action | None
    """`pin` replaces what was computed. `null` takes a correction back."""
    kind: CorrectionKind
    subject: Id
    target: Annotated[str, StringConstraints(max_length=2_000)]
    passage: Line = ""
    title: Line = ""


class _Work(Body):
    student: Id
    """An unknown student is added."""
    time: datetime | None = None
    """Now, if left out. A time with no zone is UTC."""
    key: Id | None = None
    """Unique among this student's. A request that repeats it stores nothing."""


class NewAnswer(_Work):
    """Give a `score`, or a `response` for Reread to mark."""

    exercise: Id
    score: Annotated[float, Field(ge=0, le=1)] | None = None
    response: Text | Few[Text] | None = None
    """A choice's text or letter, or a typed answer. A list for several ticks or blanks."""
    kind: AnswerKind = "marked"
    """`after-key` is a retry by a student who was shown the right answer."""
    quiz: Line = ""


class LiveAnswer(NewAnswer):
    advice: Literal["missed", "gaps", "none"] = "missed"
    """`missed` is what explains this question, if it lost marks. `gaps` covers all their work."""
    language: Language | None = None
    """Of the reasons. The book's, if left out."""


class NewReading(_Work):
    section: Id
    seconds: Annotated[float, Field(ge=0, le=86_400)]
    passage: Line = ""


class Feedback(Body):
    student: Id
    advice: Annotated[int, Field(ge=1, lt=2**53)]
    """The `advice` of any item in the list."""
    helpful: bool
