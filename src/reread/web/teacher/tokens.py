"""A teacher's tokens for the HTTP API."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from reread import accounts
from reread.store import secrets
from reread.store.codec import from_micros
from reread.web.teacher.shared import Text, found, require_every_course, show
from reread.web.visits import Teacher, Visit

router = APIRouter(prefix="/teach/tokens")


@router.get("")
def tokens(visit: Teacher) -> Response:
    require_every_course(visit)
    return _listing(visit)


@router.post("")
def issue(visit: Teacher, label: Text, scope: Annotated[int, Form()] = 0) -> Response:
    """`scope` is the one course that it opens, or 0 for all of the teacher's."""
    require_every_course(visit)
    if scope:
        found(visit.account and visit.account.courses.get(scope))
    token = accounts.issue(
        visit.database, "token", teacher=visit.teacher, course=scope or None, label=label[:100]
    )
    return _listing(visit, token)


@router.post("/revoke")
def revoke(visit: Teacher, key: Annotated[int, Form(gt=0, lt=2**31)]) -> Response:
    require_every_course(visit)
    accounts.revoke(visit.database, teacher=visit.teacher, kind="token", key=key)
    return visit.redirect(f"{visit.root}/teach/tokens?saved=1")


def _listing(visit: Visit, new: str = "") -> Response:
    listed = secrets.listed(visit.database, kind="token", teacher=visit.teacher)
    return show(visit, "tokens", tokens=listed, new=new, from_micros=from_micros)
