"""Signing in and out, and the way to one's own first page."""

import re
from typing import Annotated

from fastapi import APIRouter, Form, Response

from reread import accounts
from reread.web.visits import Anyone, SignedIn, cookie_name

router = APIRouter(include_in_schema=False)

Field = Annotated[str, Form()]


@router.get("/")
async def home(visit: SignedIn) -> Response:
    if visit.account and visit.person:
        return visit.redirect(f"{visit.root}/courses/{visit.account.secret.course}")
    return visit.redirect(f"{visit.root}/teach")


@router.get("/sign-in")
async def sign_in_page(visit: Anyone, link: str = "", next: str = "") -> Response:
    """This uses up no link, so a browser or a mail filter may fetch it ahead."""
    return visit.page("sign_in.html", link=link, next=next, problem="")


@router.post("/sign-in")
def sign_in(visit: Anyone, code: Field = "", link: Field = "", next: Field = "") -> Response:
    _, request = visit.words, visit.request
    try:
        if link:
            session = accounts.sign_in_by_link(visit.database, link)
        else:
            address = request.client.host if request.client else ""
            session = accounts.sign_in_by_code(visit.database, code, address)
    except accounts.GuessingError:
        problem = _("Too many wrong codes. Check yours, or wait ten minutes.")
        return visit.page("sign_in.html", 429, link="", next=next, problem=problem)
    except accounts.SignInError:
        if link and visit.is_teacher:
            return visit.redirect("/")
        problem = _("That code doesn't work. Check it, or ask your teacher for a new one.")
        if link:
            problem = _("This link has been used, or is too old. `reread sign-in` gives a new one.")
        return visit.page("sign_in.html", 401, link="", next=next, problem=problem)
    if visit.account:
        accounts.revoke(visit.database, key=visit.account.secret.key)
    response = visit.redirect(next if re.fullmatch(r"/\w[\w./ -]*", next) else "/")
    response.set_cookie(
        cookie_name(request),
        session,
        # A student's ends with the browser, since school computers are shared.
        max_age=int(accounts.LIFETIMES["session"].total_seconds()) if link else None,
        secure=request.headers.get("origin", request.scope["scheme"]).startswith("https"),
        httponly=True,
    )
    return response


@router.post("/sign-out")
def sign_out(visit: SignedIn) -> Response:
    assert visit.account
    accounts.revoke(visit.database, key=visit.account.secret.key)
    response = visit.redirect("/sign-in")
    if not visit.root:
        response.delete_cookie(cookie_name(visit.request))
    return response
