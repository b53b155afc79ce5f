"""The teacher's page: add an LMS, connect its courses, fetch class lists and watch scores."""

from typing import Annotated, Any

from fastapi import APIRouter, Form, HTTPException, Response

from reread.lms import launches, registration, roster, scores
from reread.store import lms, lms_scores
from reread.store.lms import Context, Platform
from reread.web.context import RequestContext
from reread.web.guards import CourseTeacher

router = APIRouter(prefix="/teach/{course}/lms")

Field = Annotated[str, Form()]


def _page(ctx: RequestContext, **news: Any) -> Response:
    rows = scores.report(ctx.store)
    contexts = lms.find_contexts(ctx.database, course=ctx.course)
    return ctx.page(
        "lti_settings.html",
        here=_here(ctx),
        platforms={platform.key: platform for platform in lms.find_platforms(ctx.database)},
        contexts=contexts,
        scores=rows,
        failed=[row for row in rows if row["status"] == "failed"],
        news=news,
    )


def _here(ctx: RequestContext) -> str:
    return f"{ctx.root}/teach/{ctx.course}/lms"


@router.get("")
def page(ctx: CourseTeacher) -> Response:
    return _page(ctx)


@router.post("/invitations")
def invite(ctx: CourseTeacher) -> Response:
    return _page(ctx, address=registration.invite(ctx.database, _direct(ctx), ctx.origin))


@router.post("/codes")
def new_code(ctx: CourseTeacher) -> Response:
    _direct(ctx)
    return _page(ctx, code=launches.new_code(ctx.store))


@router.post("/platforms")
def add_platform(
    ctx: CourseTeacher,
    issuer: Field,
    client_id: Field,
    login_url: Field,
    token_url: Field,
    keys_url: Field,
    deployments: Field = "",
) -> Response:
    typed = (issuer, client_id, login_url, token_url, keys_url, deployments)
    registration.add(ctx.database, registration.typed_in(_direct(ctx), *typed))
    return ctx.redirect(_here(ctx))


@router.post("/platforms/{key}")
def change_platform(
    ctx: CourseTeacher, key: int, deployments: Field = "", sites: Field = ""
) -> Response:
    registration.change(ctx.database, _platform(ctx, key), deployments, sites)
    return ctx.redirect(_here(ctx))


@router.post("/platforms/{key}/remove")
def remove_platform(ctx: CourseTeacher, key: int) -> Response:
    registration.remove(ctx.database, _platform(ctx, key))
    return ctx.redirect(_here(ctx))


@router.post("/contexts/{key}/roster")
def fetch_roster(ctx: CourseTeacher, key: int) -> Response:
    return _page(ctx, roster=roster.fetch(ctx.store, _context(ctx, key)))


@router.post("/contexts/{key}/remove")
def disconnect(ctx: CourseTeacher, key: int) -> Response:
    _direct(ctx)
    lms.disconnect(ctx.database, _context(ctx, key))
    return ctx.redirect(_here(ctx))


@router.post("/scores")
def send_again(ctx: CourseTeacher) -> Response:
    lms_scores.hurry(ctx.store)
    return _page(ctx, hurried=True)


def _direct(ctx: RequestContext) -> int:
    """A teacher who came by an LMS can't let in another, and so outlast their own."""
    if ctx.root:
        raise HTTPException(403)
    return ctx.teacher


def _platform(ctx: RequestContext, key: int) -> Platform:
    for platform in lms.find_platforms(ctx.database, teacher=_direct(ctx)):
        if platform.key == key:
            return platform
    raise HTTPException(404)


def _context(ctx: RequestContext, key: int) -> Context:
    for context in lms.find_contexts(ctx.database, course=ctx.course):
        if context.key == key:
            return context
    raise HTTPException(404)
