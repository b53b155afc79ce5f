"""The parts of an xAPI statement that Reread uses, checked."""

import json
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, Self
from uuid import NAMESPACE_URL, UUID, uuid5

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

from reread.content import AnswerKind, Student
from reread.formats.results.marks import Mark
from reread.messages import Message

HOME = "https://reread.invalid"
"""Starts the ids of what Reread exports. They are names, and lead nowhere."""
OWN = f"{HOME}/extensions/record"

Name = Annotated[str, Field(min_length=1, max_length=500, pattern=r"\S")]


def _utc(time: datetime) -> datetime:
    if not 1900 < time.year < 9000:
        raise ValueError("The year is impossible")
    return time.astimezone(UTC).replace(tzinfo=None) if time.tzinfo else time


Time = Annotated[datetime, AfterValidator(_utc)]


class _Part(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True)


class _Account(_Part):
    name: Name


class _Actor(_Part):
    objectType: str = "Agent"
    name: str | None = None
    account: _Account | None = None
    mbox: Name | None = None
    mbox_sha1sum: Name | None = None
    openid: Name | None = None

    @property
    def student(self) -> Student | None:
        email = (self.mbox or "").removeprefix("mailto:").strip()
        own = self.account.name if self.account else email or self.mbox_sha1sum or self.openid
        is_one = own and self.objectType == "Agent"
        return Student(str(own).strip(), (self.name or "").strip(), email=email) if is_one else None


class _Verb(_Part):
    id: str


class _Definition(_Part):
    type: str = ""
    name: dict[str, str] | None = None
    description: dict[str, str] | None = None


class _Object(_Part):
    objectType: str = "Activity"
    id: str = ""
    definition: _Definition = _Definition()


class _Score(_Part):
    scaled: float | None = Field(default=None, ge=-1, le=1)
    raw: float | None = None
    min: float | None = None
    max: float | None = None

    @model_validator(mode="after")
    def _in_range(self) -> Self:
        given = [number for number in (self.min, self.raw, self.max) if number is not None]
        if given != sorted(given):
            raise ValueError("raw must lie between min and max")
        return self


class _Result(_Part):
    success: bool | None = None
    score: _Score = _Score()
    response: str | None = Field(default=None, max_length=100_000)
    duration: timedelta | None = Field(default=None, ge=timedelta())

    @property
    def mark(self) -> Mark | None:
        """Points come first, since Moodle scales them from -1 to 1 and others from 0 to 1."""
        raw, least, most = self.score.raw, self.score.min or 0, self.score.max
        if raw is not None and most is not None and most > max(least, 0):
            return Mark(max(0, raw - max(least, 0)) / (most - max(least, 0)), raw, most)
        share = self.success if self.score.scaled is None else self.score.scaled
        return None if share is None else Mark(max(0.0, float(share)), None, None)


class _Own(_Part):
    """What Reread's export adds, so that it can be read back without loss."""

    id: str | None = Field(default=None, max_length=500)
    quiz: str = ""
    kind: AnswerKind = "marked"
    passage: str = ""


class _Extensions(_Part):
    own: _Own = Field(default=_Own(), validation_alias=OWN)


class _Context(_Part):
    extensions: _Extensions = _Extensions()


class Statement(_Part):
    id: UUID
    actor: _Actor
    verb: _Verb
    object: _Object
    result: _Result = _Result()
    context: _Context = _Context()
    timestamp: Time | None = None
    stored: Time | None = None


def content_id(statement: dict[str, Any]) -> str:
    """The same for the same statement, however it was written or passed on."""
    added = ("id", "stored", "authority", "version")
    own = {name: value for name, value in statement.items() if name not in added}
    return str(uuid5(NAMESPACE_URL, json.dumps(own, sort_keys=True)))


def checked(given: object) -> Statement:
    """Raises a ValueError that says what is wrong. One without an id is known by its content."""
    if not isinstance(given, dict):
        raise ValueError(Message("it is no JSON object"))
    given = {name: value for name, value in given.items() if value is not None}
    try:
        return Statement.model_validate(given | {"id": given.get("id") or content_id(given)})
    except ValidationError as error:
        first = error.errors()[0]
        raise ValueError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from None
