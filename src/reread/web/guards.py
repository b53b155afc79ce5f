"""The dependencies that say whom a route is for, and give it the request's context.

A route takes one of `Teacher`, `CourseTeacher`, `CourseStudent`, `CourseMember`, `SignedIn` or
`Anyone`.
"""

import hmac
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from starlette.concurrency import run_in_threadpool

from reread import accounts
from reread.errors import InputError
from reread.messages import Message
from reread.web.context import RequestContext, is_api
from reread.web.resending import admit_once


async def anyone(request: Request) -> RequestContext:
    ctx: RequestContext = request.state.ctx
    if _is_form(request):
        own = f"{request.scope['scheme']}://{request.headers['host']}"
        if request.headers.get("origin", own) not in (own, ctx.site.url):
            raise HTTPException(403)
    return ctx


async def signed_in(request: Request) -> RequestContext:
    ctx = await anyone(request)
    if ctx.account is None:
        raise HTTPException(401)
    if _is_form(request):
        ctx.form = await request.form()
        sent = request.headers.get("x-csrf-token") or ctx.form.get("csrf")
        if not hmac.compare_digest(str(sent).encode(errors="replace"), ctx.csrf.encode()):
            raise HTTPException(403)
        await admit_once(ctx)
    return ctx


async def teacher(request: Request) -> RequestContext:
    return _only(await signed_in(request), teacher=True)


async def course_member(request: Request, course: int) -> RequestContext:
    """Admit a course's teachers and students. Others can't tell whether it exists."""
    ctx = await signed_in(request)
    if ctx.account is None or course not in ctx.account.courses:
        raise HTTPException(404)
    ctx.course = course
    if ctx.viewed_student is not None:
        _only(ctx, teacher=True)
        if _is_form(request):
            raise InputError(Message("You are looking at a student’s view, so nothing is saved."))
        ctx.account = await run_in_threadpool(
            accounts.as_student, ctx.account, ctx.store, ctx.viewed_student
        )
    return ctx


async def course_teacher(request: Request, course: int) -> RequestContext:
    return _only(await course_member(request, course), teacher=True)


async def course_student(request: Request, course: int) -> RequestContext:
    return _only(await course_member(request, course), teacher=False)


def _only(ctx: RequestContext, *, teacher: bool) -> RequestContext:
    if ctx.is_teacher != teacher:
        raise HTTPException(403)
    return ctx


def _is_form(request: Request) -> bool:
    return request.method not in ("GET", "HEAD") and not is_api(request)


COURSE_GUARDS = (course_member, course_teacher, course_student)
GUARDS = (signed_in, teacher)

Anyone = Annotated[RequestContext, Depends(anyone)]
SignedIn = Annotated[RequestContext, Depends(signed_in)]
Teacher = Annotated[RequestContext, Depends(teacher)]
CourseTeacher = Annotated[RequestContext, Depends(course_teacher)]
"""A teacher of the `{course}` in the path."""
CourseStudent = Annotated[RequestContext, Depends(course_student)]
"""A student of the `{course}` in the path."""
CourseMember = Annotated[RequestContext, Depends(course_member)]
"""A teacher or a student of the `{course}` in the path."""
