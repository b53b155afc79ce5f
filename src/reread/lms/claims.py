"""The parts of a launch and of a roster that Reread uses."""

from contextlib import suppress
from typing import Any, Literal

from pydantic import BaseModel, Field

from reread.lms.calls import SPEC, Id, LmsError, Text, origin
from reread.store.lms import Platform

CORE = f"{SPEC}lti/claim/"
LINKING = f"{SPEC}lti-dl/claim/"

_IN_A_COURSE = "http://purl.imsglobal.org/vocab/lis/v2/membership"

Role = Literal["teacher", "student", ""]


def role(roles: list[str]) -> Role:
    """Tell a user's role in this course alone, since a teacher may study in another."""
    own = {name.removeprefix(_IN_A_COURSE).lstrip("#/") for name in roles}
    if own & {"Instructor", "Administrator"}:
        return "teacher"
    if any(name.partition("#")[0] == "Learner" for name in own):
        return "student"
    return "teacher" if any(name.startswith("Instructor#") for name in own) else ""


class Named(BaseModel):
    name: Text = ""
    given_name: Text = ""
    family_name: Text = ""
    email: Text = ""

    @property
    def full_name(self) -> str:
        return self.name or f"{self.given_name} {self.family_name}".strip()


class Member(Named):
    user_id: Id
    roles: list[str] = []
    status: Text = ""
    lis_person_sourcedid: Text = ""


class Titled(BaseModel):
    id: Id
    title: Text = ""


class _School(BaseModel):
    person_sourcedid: Text = ""


class _Presentation(BaseModel):
    return_url: Text = ""


class _Grades(BaseModel):
    lineitem: Text = ""


class _Roster(BaseModel):
    context_memberships_url: Text = ""


class _Custom(BaseModel):
    section: Text = ""
    graded: Text = ""
    page: Text = ""


class Linking(BaseModel):
    deep_link_return_url: Text
    accept_types: list[str]
    accept_lineitem: bool | None = None
    data: Any = None


class Launch(Named):
    version: Literal["1.3.0"] = Field(validation_alias=f"{CORE}version")
    kind: Literal["LtiResourceLinkRequest", "LtiDeepLinkingRequest"] = Field(
        validation_alias=f"{CORE}message_type"
    )
    sub: Id
    deployment: Id = Field(validation_alias=f"{CORE}deployment_id")
    roles: list[str] = Field(validation_alias=f"{CORE}roles")
    context: Titled = Field(validation_alias=f"{CORE}context")
    link: Titled | None = Field(default=None, validation_alias=f"{CORE}resource_link")
    linking: Linking | None = Field(
        default=None, validation_alias=f"{LINKING}deep_linking_settings"
    )
    custom: _Custom = Field(default=_Custom(), validation_alias=f"{CORE}custom")
    school: _School = Field(default=_School(), validation_alias=f"{CORE}lis")
    presentation: _Presentation = Field(
        default=_Presentation(), validation_alias=f"{CORE}launch_presentation"
    )
    grades: _Grades = Field(default=_Grades(), validation_alias=f"{SPEC}lti-ags/claim/endpoint")
    roster: _Roster = Field(
        default=_Roster(), validation_alias=f"{SPEC}lti-nrps/claim/namesroleservice"
    )

    @property
    def is_choosing(self) -> bool:
        return self.kind == "LtiDeepLinkingRequest"

    @property
    def member(self) -> Member:
        return Member(
            user_id=self.sub,
            name=self.full_name,
            email=self.email,
            lis_person_sourcedid=self.school.person_sourcedid,
        )

    def frame_ancestors(self, platform: Platform) -> str:
        """The origins that may frame Reread. A school's Canvas is not at its issuer's address."""
        back = self.linking.deep_link_return_url if self.linking else ""
        urls = platform.issuer, self.presentation.return_url, self.roster.context_memberships_url
        found = platform.sites.split()
        for url in (*urls, back):
            with suppress(LmsError):
                found.append(origin(url))
        return " ".join(dict.fromkeys(found))
