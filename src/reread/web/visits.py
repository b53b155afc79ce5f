"""One request's sender, language and pages, and the guards that say whom a route is for.

A route takes one of `Teacher`, `Teaching`, `Studying`, `Reading`, `SignedIn` or `Anyone`.
"""

import hmac
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Request
from fastapi.responses import HTMLResponse, RedirectResponse

from reread.accounts import Account
from reread.messages import LANGUAGES, Translator
from reread.reports.pages import environment
from reread.store import Database, Store, teachers
from reread.store.people import Person
from reread.web.site import Site

FOLDER = Path(__file__).parent

_TEMPLATES = sorted(FOLDER.glob("**/templates"))


@dataclass
class Visit:
    """`root` starts every address on a page: in a frame, it carries the session."""

    request: Request
    site: Site
    root: str = ""
    account: Account | None = None
    secret: str = ""
    course: int | None = None

    @property
    def database(self) -> Database:
        return self.site.database

    @property
    def is_teacher(self) -> bool:
        return self.account is not None and self.account.teacher is not None

    @property
    def teacher(self) -> int:
        assert self.account and self.account.teacher is not None
        return self.account.teacher

    @property
    def person(self) -> Person | None:
        return self.account.person if self.account else None

    @property
    def student(self) -> Person:
        assert self.person
        return self.person

    @property
    def store(self) -> Store:
        assert self.course is not None
        return self.site.store(self.course)

    @property
    def base(self) -> str:
        """The address of the course."""
        return f"{self.root}/courses/{self.course}"

    @property
    def origin(self) -> str:
        """The address to give to others, as on a sign-in card."""
        return self.site.url or f"{self.request.scope['scheme']}://{self.request.headers['host']}"

    @cached_property
    def words(self) -> Translator:
        """The language that they chose, else the first of their browser's that Reread speaks."""
        request = self.request
        accepted = request.headers.get("accept-language", "").lower().split(",")
        wishes = [request.query_params.get("language"), request.cookies.get("language")]
        wishes += [wish.strip().partition(";")[0].partition("-")[0] for wish in accepted]
        return Translator(next((wish for wish in wishes if wish and wish in LANGUAGES), "en"))

    @property
    def csrf(self) -> str:
        """What a form must send back. Only a page served to this session can know it."""
        return hmac.new(self.secret.encode(), b"csrf", "sha256").hexdigest()

    def adopt(self, store: Store) -> None:
        """Give a new course to the teacher who made it."""
        teachers.assign(self.database, self.teacher, store.course)

    def page(self, template: str, status: int = 200, /, **values: Any) -> HTMLResponse:
        """From any folder named `templates` in this package, or from the reports'."""
        found = environment(self.words, *_TEMPLATES).get_template(template)
        return HTMLResponse(
            found.render(visit=self, root=self.root, base=self.base, **values), status
        )

    def redirect(self, address: str) -> RedirectResponse:
        return RedirectResponse(address, 303)


def is_api(request: Request) -> bool:
    return str(request.scope["path"]).startswith("/api/")


def cookie_name(request: Request) -> str:
    """Browsers share cookies between ports, and two courses may be served side by side."""
    return f"reread{request.url.port or ''}"


async def anyone(request: Request) -> Visit:
    visit: Visit = request.state.visit
    if _is_form(request):
        own = f"{request.scope['scheme']}://{request.headers['host']}"
        if request.headers.get("origin", own) not in (own, visit.site.url):
            raise HTTPException(403)
    return visit


async def signed_in(request: Request) -> Visit:
    visit = await anyone(request)
    if visit.account is None:
        raise HTTPException(401)
    if _is_form(request):
        sent = request.headers.get("x-csrf-token") or (await request.form()).get("csrf")
        if not hmac.compare_digest(str(sent).encode(errors="replace"), visit.csrf.encode()):
            raise HTTPException(403)
    return visit


async def teacher(request: Request) -> Visit:
    return _only(await signed_in(request), teacher=True)


async def reading(request: Request, course: int) -> Visit:
    """Nobody learns whether a course that isn't theirs exists."""
    visit = await signed_in(request)
    if visit.account is None or course not in visit.account.courses:
        raise HTTPException(404)
    visit.course = course
    return visit


async def teaching(request: Request, course: int) -> Visit:
    return _only(await reading(request, course), teacher=True)


async def studying(request: Request, course: int) -> Visit:
    return _only(await reading(request, course), teacher=False)


def _only(visit: Visit, *, teacher: bool) -> Visit:
    if visit.is_teacher != teacher:
        raise HTTPException(403)
    return visit


def _is_form(request: Request) -> bool:
    return request.method not in ("GET", "HEAD") and not is_api(request)


COURSE_GUARDS = (reading, teaching, studying)
GUARDS = (signed_in, teacher)

Anyone = Annotated[Visit, Depends(anyone)]
SignedIn = Annotated[Visit, Depends(signed_in)]
Teacher = Annotated[Visit, Depends(teacher)]
Teaching = Annotated[Visit, Depends(teaching)]
"""A teacher of the `{course}` in the path."""
Studying = Annotated[Visit, Depends(studying)]
"""A student of the `{course}` in the path."""
Reading = Annotated[Visit, Depends(reading)]
"""Either of those two."""
