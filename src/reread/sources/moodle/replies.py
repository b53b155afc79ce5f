"""The parts of Moodle's replies that Reread reads."""

from typing import Annotated

from pydantic import BaseModel, Field

Time = Annotated[int, Field(ge=0, lt=2**33)]
Id = Annotated[int, Field(ge=0, lt=10**18)]
Number = Annotated[float, Field(allow_inf_nan=False)]


class Named(BaseModel):
    name: str


class SiteInfo(BaseModel):
    userid: Id
    siteurl: str = ""
    functions: list[Named] = []


class Course(BaseModel):
    id: Id
    fullname: str
    shortname: str = ""


class Option(Named):
    available: bool


class CourseOptions(BaseModel):
    id: Id
    options: list[Option]


class Administration(BaseModel):
    courses: list[CourseOptions]


class Role(BaseModel):
    shortname: str


class User(BaseModel):
    """A site may hide anything but the id from a teacher."""

    id: Id
    fullname: str = ""
    firstname: str = ""
    lastname: str = ""
    email: str = ""
    idnumber: str = ""
    groups: list[Named] = []
    roles: list[Role] | None = None


class Quiz(Named):
    id: Id


class Quizzes(BaseModel):
    quizzes: list[Quiz]


class Attempt(BaseModel):
    id: Id
    state: str
    timestart: Time
    timemodified: Time = 0
    sumgrades: Number | None = None
    preview: bool = False


class Attempts(BaseModel):
    attempts: list[Attempt]


class Slot(BaseModel):
    """One question of an attempt. `mark` is rounded, and written in the course's language."""

    slot: int
    type: str = ""
    html: str = ""
    questionnumber: str | int | None = None
    number: int | None = None
    state: str | None = None
    mark: str | Number | None = None
    maxmark: Number | None = None
    settings: str | None = None
    lastactiontime: Time = 0


class Review(BaseModel):
    questions: list[Slot]


class BatchReply(BaseModel):
    error: bool
    data: str | None = None
    exception: str | None = None


class Batch(BaseModel):
    responses: Annotated[list[BatchReply], Field(min_length=1)]
