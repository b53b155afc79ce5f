"""Signing in and out, and the way to one's own first page."""

import re
from typing import Annotated

from fastapi import APIRouter, Form, Response

from reread import accounts
from reread.web.context import cookie_name
from reread.web.guards import Anyone, SignedIn

router = APIRouter(include_in_schema=False)

Field = Annotated[str, Form()]


@router.get("/")
async def home(ctx: SignedIn) -> Response:
    if ctx.account and ctx.person:
        return ctx.redirect(f"{ctx.root}/courses/{ctx.account.secret.course}")
    return ctx.redirect(f"{ctx.root}/teach")


@router.get("/sign-in")
async def sign_in_page(ctx: Anyone, link: str = "", next: str = "") -> Response:
    """This uses up no link, so a browser or a mail filter may fetch it ahead."""
    return ctx.page("sign_in.html", link=link, next=next, code="", problem="")


@router.post("/sign-in")
def sign_in(
    ctx: Anyone, code: Field = "", link: Field = "", next: Field = "", sure: Field = ""
) -> Response:
    _, request = ctx.translator, ctx.request
    if ctx.is_teacher and not link and not sure:
        holder = accounts.holder_of(ctx.database, code, ctx.account)
        return ctx.page("sign_in_teacher.html", code=code, next=next, holder=holder)
    try:
        if link:
            session = accounts.sign_in_by_link(ctx.database, link)
        else:
            address = request.client.host if request.client else ""
            session = accounts.sign_in_by_code(ctx.database, code, address)
    except (accounts.SignInError, accounts.GuessingError) as error:
        if link and ctx.is_teacher:
            return ctx.redirect("/")
        status = 429 if isinstance(error, accounts.GuessingError) else 401
        problem = _(error.message)
        if link:
            problem += " " + _("The command “reread sign-in” gives a new one.")
        return ctx.page("sign_in.html", status, link="", next=next, code=code, problem=problem)
    if ctx.account:
        accounts.revoke(ctx.database, key=ctx.account.secret.key)
    response = ctx.redirect(next if re.fullmatch(r"/\w[\w./ -]*", next) else "/")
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
def sign_out(ctx: SignedIn) -> Response:
    assert ctx.account
    accounts.revoke(ctx.database, key=ctx.account.secret.key)
    response = ctx.redirect(f"{ctx.root}/" if ctx.root else "/sign-in")
    if not ctx.root:
        response.delete_cookie(cookie_name(ctx.request))
    return response
