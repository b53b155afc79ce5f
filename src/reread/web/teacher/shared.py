"""What the teacher's pages have in common: addresses, downloads and long lists."""

from collections.abc import Sequence
from typing import Annotated, Any, Generic, NamedTuple, TypeVar
from urllib.parse import quote, urlencode

from fastapi import Form, HTTPException, Response

from reread.course.exports.report import in_a_register
from reread.store import people
from reread.store.people import Person
from reread.web.visits import Visit

T = TypeVar("T")

Text = Annotated[str, Form()]

MOST_AT_ONCE = 120
"""Students whose figures one request works out. More would keep the others waiting."""

_ON_A_PAGE = 50


def address(visit: Visit, page: str = "", /, **query: object) -> str:
    """One of the course's pages. Empty values are left out."""
    asked = urlencode({name: value for name, value in query.items() if value})
    return f"{visit.root}/teach/{visit.course}{page and '/' + page}{asked and '?' + asked}"


def saved(visit: Visit, page: str, /, **query: object) -> Response:
    return visit.redirect(address(visit, page, saved=1, **query))


def opens_every_course(visit: Visit) -> bool:
    """A teacher who came from an LMS has one course, and no say over the server."""
    return visit.account is not None and visit.account.secret.course is None


def require_every_course(visit: Visit) -> None:
    if not opens_every_course(visit):
        raise HTTPException(403)


def found(item: T | None) -> T:
    if item is None:
        raise HTTPException(404)
    return item


def person_by_id(visit: Visit, student: str) -> Person:
    return found(people.find(visit.store, student))


class Roll(NamedTuple):
    """The students of one class or of all, and the classes that there are."""

    persons: list[Person]
    group: str
    groups: list[str]


def roll(visit: Visit, group: str) -> Roll:
    everyone = people.everyone(visit.store)
    groups = sorted({name for person in everyone for name in person.groups})
    persons = [person for person in everyone if not group or group in person.groups]
    return Roll(sorted(persons, key=in_a_register), group, groups)


class Slice(NamedTuple, Generic[T]):
    items: Sequence[T]
    number: int
    last: int
    total: int


def sliced(items: Sequence[T], number: int, size: int = _ON_A_PAGE) -> Slice[T]:
    last = max(1, -(-len(items) // size))
    number = min(max(number, 1), last)
    return Slice(items[(number - 1) * size : number * size], number, last, len(items))


def download(content: str | bytes, name: str) -> Response:
    headers = {"content-disposition": f"attachment; filename*=utf-8''{quote(name, safe='')}"}
    return Response(content, headers=headers, media_type="application/octet-stream")


def show(visit: Visit, template: str, /, **values: Any) -> Response:
    """A page whose template has `to`, which is `address` for this visit."""

    def to(page: str = "", /, **query: object) -> str:
        return address(visit, page, **query)

    return visit.page(f"teach_{template}.html", to=to, **values)
