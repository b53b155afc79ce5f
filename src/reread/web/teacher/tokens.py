"""A teacher's tokens for the HTTP API."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from reread import accounts
from reread.store import secrets
from reread.store.codec import from_micros
from reread.web.context import RequestContext
from reread.web.guards import Teacher
from reread.web.teacher.shared import Text, or_404, render_page, require_every_course

router = APIRouter(prefix="/teach/tokens")


@router.get("")
def tokens(ctx: Teacher) -> Response:
    require_every_course(ctx)
    return _listing(ctx)


@router.post("")
def issue(ctx: Teacher, label: Text, scope: Annotated[int, Form()] = 0) -> Response:
    """`scope` is the one course that it opens, or 0 for all of the teacher's."""
    require_every_course(ctx)
    if scope:
        or_404(ctx.account and ctx.account.courses.get(scope))
    token = accounts.issue(
        ctx.database, "token", teacher=ctx.teacher, course=scope or None, label=label[:100]
    )
    return _listing(ctx, token)


@router.post("/revoke")
def revoke(ctx: Teacher, key: Annotated[int, Form(gt=0, lt=2**31)]) -> Response:
    require_every_course(ctx)
    accounts.revoke(ctx.database, teacher=ctx.teacher, kind="token", key=key)
    return ctx.redirect(f"{ctx.root}/teach/tokens?saved=1")


def _listing(ctx: RequestContext, new: str = "") -> Response:
    listed = secrets.listed(ctx.database, kind="token", teacher=ctx.teacher)
    return render_page(ctx, "tokens", tokens=listed, new=new, from_micros=from_micros)
