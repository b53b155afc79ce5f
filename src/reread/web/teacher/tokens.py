"""A teacher's tokens for the HTTP API."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from reread import accounts
from reread.web.context import RequestContext
from reread.web.guards import Teacher
from reread.web.teacher.forms import ask_first
from reread.web.teacher.shared import Text, render_page, require_every_course

router = APIRouter(prefix="/teach/tokens")


@router.get("")
def tokens(ctx: Teacher) -> Response:
    require_every_course(ctx)
    return _listing(ctx)


@router.post("")
def issue(ctx: Teacher, label: Text, scope: Annotated[int, Form()] = 0) -> Response:
    """`scope` is the one course that it opens, or 0 for all of the teacher's."""
    require_every_course(ctx)
    assert ctx.account
    token = accounts.new_token(ctx.database, ctx.account, label, scope or None)
    return _listing(ctx, token)


@router.post("/revoke")
def revoke(ctx: Teacher, key: Annotated[int, Form(gt=0, lt=2**31)]) -> Response:
    require_every_course(ctx)
    _ = ctx.translator
    ask_first(ctx, _("Revoke"), _("Programs that use this token stop working."), back="tokens")
    accounts.revoke(ctx.database, teacher=ctx.teacher, kind="token", key=key)
    return ctx.redirect(f"{ctx.root}/teach/tokens?saved=1")


def _listing(ctx: RequestContext, new: str = "") -> Response:
    listed = accounts.tokens(ctx.database, ctx.teacher)
    return render_page(ctx, "tokens", tokens=listed, new=new)
