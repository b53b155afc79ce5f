"""The teacher's page: add an LMS, connect its courses, fetch class lists and watch scores."""

from typing import Annotated, Any

from fastapi import APIRouter, Form, HTTPException, Response

from reread.course.outcome import Count
from reread.errors import InputError
from reread.lms import connections, launches, registration, roster
from reread.web.context import RequestContext
from reread.web.guards import CourseTeacher
from reread.web.teacher.forms import ask_first, edited
from reread.web.teacher.shared import saved

router = APIRouter(prefix="/teach/{course}/lms")

Field = Annotated[str, Form()]


def _page(ctx: RequestContext, **news: Any) -> Response:
    connected = connections.of_course(ctx.store)
    return ctx.page(
        "lti_settings.html",
        here=_here(ctx),
        platforms=connected.platforms,
        contexts=connected.contexts,
        scores=connected.scores,
        failed=connected.failed,
        members={own.key: roster.students_of(ctx.store, own) for own in connected.contexts},
        news=news,
    )


def _here(ctx: RequestContext) -> str:
    return f"{ctx.root}/teach/{ctx.course}/lms"


@router.get("")
def page(ctx: CourseTeacher) -> Response:
    return _page(ctx)


@router.post("/invitations")
def invite(ctx: CourseTeacher) -> Response:
    return _page(
        ctx, address=registration.invite(ctx.database, _signed_in_directly(ctx), ctx.origin)
    )


@router.post("/codes")
def new_code(ctx: CourseTeacher) -> Response:
    _signed_in_directly(ctx)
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
    registration.add(ctx.database, registration.typed_in(_signed_in_directly(ctx), *typed))
    return ctx.redirect(_here(ctx))


@router.post("/platforms/{key}")
def change_platform(ctx: CourseTeacher, key: int) -> Response:
    platform = connections.own_platform(ctx.database, _signed_in_directly(ctx), key)
    deployments = edited(ctx, "deployments", platform.deployments, back="lms")
    sites = edited(ctx, "sites", platform.sites, back="lms")
    registration.change(ctx.database, platform, deployments, sites)
    return ctx.redirect(_here(ctx))


@router.post("/platforms/{key}/remove")
def remove_platform(ctx: CourseTeacher, key: int) -> Response:
    platform = connections.own_platform(ctx.database, _signed_in_directly(ctx), key)
    _ = ctx.translator
    warning = _(
        "Every course of {issuer} is disconnected, also other teachers’. Its links stop working, "
        "and scores that have not reached it are dropped.",
        issuer=platform.issuer,
    )
    ask_first(ctx, _("Remove this LMS"), warning, back="lms")
    registration.remove(ctx.database, platform)
    return ctx.redirect(_here(ctx))


@router.post("/contexts/{key}/roster")
def fetch_roster(ctx: CourseTeacher, key: int) -> Response:
    context = connections.connected_context(ctx.store, key)
    outcome = roster.fetch(ctx.store, context)
    new, known = outcome.counts[Count.NEW_STUDENTS], outcome.counts[Count.KNOWN_STUDENTS]
    return _page(ctx, roster={"new": new, "known": known, "notes": outcome.notes})


@router.post("/contexts/{key}/staff")
def mark_as_staff(ctx: CourseTeacher, key: int, user: Field) -> Response:
    _, context = ctx.translator, connections.connected_context(ctx.store, key)
    if person := roster.students_of(ctx.store, context).get(user):
        warning = _("{name} is taken off the list of students.", name=person.label)
        ask_first(ctx, _("Take off the list"), warning, back="lms")
        if not roster.mark_as_staff(ctx.store, context, user):
            problem = _("{name} has work as a student, and stays.", name=person.label)
            raise InputError(problem)
    return saved(ctx, "lms")


@router.post("/contexts/{key}/remove")
def disconnect(ctx: CourseTeacher, key: int) -> Response:
    _signed_in_directly(ctx)
    _, context = ctx.translator, connections.connected_context(ctx.store, key)
    warnings = [
        _(
            "The links in {title} stop working. Students and their work stay.",
            title=context.title or context.id,
        )
    ]
    if waiting := connections.count_waiting(ctx.store, context):
        warnings.append(
            _.plural(
                "{n} score has not reached the gradebook, and is dropped.",
                "{n} scores have not reached the gradebook, and are dropped.",
                waiting,
            )
        )
    ask_first(ctx, _("Disconnect"), *warnings, back="lms")
    connections.disconnect(ctx.store, key)
    return ctx.redirect(_here(ctx))


@router.post("/scores")
def send_again(ctx: CourseTeacher) -> Response:
    connections.retry_scores(ctx.store)
    return _page(ctx, hurried=True)


def _signed_in_directly(ctx: RequestContext) -> int:
    """Refuse a teacher who came by an LMS: by adding another, they could outlast their access."""
    if ctx.root:
        raise HTTPException(403)
    return ctx.teacher
