"""What the API's routes share: the token in their description, pages, and finding by id."""

from collections.abc import Collection, Mapping, Sequence
from typing import Annotated, TypeVar

from fastapi import APIRouter, Depends, HTTPException, Query, Security
from fastapi.requests import HTTPConnection
from fastapi.security import HTTPBearer
from pydantic import BaseModel, Field

from reread.web.api.bodies import Id
from reread.web.guards import course_teacher, teacher

T = TypeVar("T")

Ids = Annotated[list[Id], Query(alias="id", min_length=1, max_length=100)]


class _Checks(HTTPBearer):
    """Puts the token in the description, though the middleware checks it, and catches two slips."""

    def __init__(self, takes: str) -> None:
        super().__init__(scheme_name="token")
        self.takes = takes

    async def __call__(self, request: HTTPConnection) -> None:
        kind = request.headers.get("content-type", "")
        if request.scope["method"] == "POST" and self.takes.partition("/")[2] not in kind:
            raise HTTPException(415, f"Send the body with Content-Type: {self.takes}")
        if request.scope["query_string"]:
            known = [field.alias for field in request.scope["route"].dependant.query_params]
            known = list(_Window.model_fields) if known == ["window"] else known
            for name in request.query_params.keys() - known:
                takes = ", ".join(known) or "none"
                raise HTTPException(422, f"There is no parameter {name!r}. This takes: {takes}.")


class _Window(BaseModel):
    id: list[Id] = Field([], max_length=100, description="Only these.")
    offset: int = Field(0, ge=0, lt=2**31)
    limit: int = Field(100, ge=1, le=1000)

    def of(self, known: Mapping[str, T], what: str) -> tuple[list[T], int]:
        """The items that were asked for, and how many there are in all."""
        names = list(require(known, self.id, what) or known)
        return [known[name] for name in names[self.offset :][: self.limit]], len(names)


Window = Annotated[_Window, Query()]


def new_router(
    tag: str, prefix: str = "/courses/{course}", takes: str = "application/json"
) -> APIRouter:
    """An operation's id is its function's name, which makes tidy generated clients."""
    return APIRouter(
        prefix=prefix,
        tags=[tag],
        dependencies=[
            Depends(course_teacher if "{course}" in prefix else teacher),
            Security(_Checks(takes)),
        ],
        generate_unique_id_function=lambda route: route.name,
    )


def require(known: Collection[str], names: Sequence[str], what: str) -> Sequence[str]:
    """Only an id will do: a title that happens to match must not be removed."""
    for name in names:
        if name not in known:
            raise HTTPException(404, f"The course has no {what} {name!r}.")
    return names
