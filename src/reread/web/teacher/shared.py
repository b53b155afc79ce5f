"""What the teacher's pages have in common: addresses, downloads and long lists."""

from collections.abc import Sequence
from typing import Annotated, Any, Generic, NamedTuple, TypeVar
from urllib.parse import quote, urlencode

from fastapi import Form, HTTPException, Response

from reread.course.exports.report import name_order
from reread.store import people
from reread.store.people import Person
from reread.web.context import RequestContext

T = TypeVar("T")

Text = Annotated[str, Form()]

MOST_AT_ONCE = 120
"""Students whose figures one request works out. More would keep the others waiting."""

_ON_A_PAGE = 50


def address(ctx: RequestContext, page: str = "", /, **query: object) -> str:
    """One of the course's pages. Empty values are left out."""
    asked = urlencode({name: value for name, value in query.items() if value})
    return f"{ctx.root}/teach/{ctx.course}{page and '/' + page}{asked and '?' + asked}"


def saved(ctx: RequestContext, page: str, /, **query: object) -> Response:
    return ctx.redirect(address(ctx, page, saved=1, **query))


def opens_every_course(ctx: RequestContext) -> bool:
    """A teacher who came from an LMS has one course, and no say over the server."""
    return ctx.account is not None and ctx.account.secret.course is None


def require_every_course(ctx: RequestContext) -> None:
    if not opens_every_course(ctx):
        raise HTTPException(403)


def or_404(item: T | None) -> T:
    if item is None:
        raise HTTPException(404)
    return item


def person_by_id(ctx: RequestContext, student: str) -> Person:
    return or_404(people.find(ctx.store, student))


class ClassList(NamedTuple):
    """The students of one class or of all, and the classes that there are."""

    persons: list[Person]
    group: str
    groups: list[str]


def class_list(ctx: RequestContext, group: str) -> ClassList:
    everyone = people.everyone(ctx.store)
    groups = sorted({name for person in everyone for name in person.groups})
    persons = [person for person in everyone if not group or group in person.groups]
    return ClassList(sorted(persons, key=name_order), group, groups)


class Pagination(NamedTuple, Generic[T]):
    items: Sequence[T]
    number: int
    last: int
    total: int


def paginate(items: Sequence[T], number: int, size: int = _ON_A_PAGE) -> Pagination[T]:
    last = max(1, -(-len(items) // size))
    number = min(max(number, 1), last)
    return Pagination(items[(number - 1) * size : number * size], number, last, len(items))


def download(content: str | bytes, name: str) -> Response:
    headers = {"content-disposition": f"attachment; filename*=utf-8''{quote(name, safe='')}"}
    return Response(content, headers=headers, media_type="application/octet-stream")


def render_page(ctx: RequestContext, template: str, /, **values: Any) -> Response:
    """A page whose template has `to`, which is `address` for this request."""

    def to(page: str = "", /, **query: object) -> str:
        return address(ctx, page, **query)

    return ctx.page(f"teach_{template}.html", to=to, **values)
