"""What an LMS opens, usually in a frame. Its session is a partitioned cookie (CHIPS)."""

from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Depends, Form, Request, Response

from reread.errors import InputError
from reread.lms import launches, login, registration, scores
from reread.lms.calls import origin, own_key
from reread.lms.claims import Launch
from reread.lms.launches import Landing, Platform
from reread.web.context import FRAME_COOKIE, RequestContext
from reread.web.guards import Anyone

router = APIRouter(prefix="/lti")

Field = Annotated[str, Form()]

_OWN_MISSES = "/misses"  # a choice beside the sections' ids


async def _from_any_site(request: Request) -> RequestContext:
    """Unlike `Anyone`, this takes forms that another site posts."""
    ctx: RequestContext = request.state.ctx
    return ctx


async def _parameters(request: Request) -> dict[str, str]:
    given = {**request.query_params, **await request.form()}
    return {name: value for name, value in given.items() if isinstance(value, str)}


FromLms = Annotated[RequestContext, Depends(_from_any_site)]


def _page(
    ctx: RequestContext, name: str, status: int = 200, ancestors: str = "*", /, **values: Any
) -> Response:
    """Until a launch is checked, a page shows nothing of anyone, and any site may frame it."""
    response = ctx.page(f"lti_{name}.html", status, **values)
    response.headers["content-security-policy"] = (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        f"base-uri 'none'; frame-ancestors {ancestors}"
    )
    return response


def _with_framed_errors(route: Callable[..., Response]) -> Callable[..., Response]:
    """Show a route's errors on a page that may be framed, unlike the usual error page."""

    @wraps(route)
    def guarded(ctx: RequestContext, **values: Any) -> Response:
        try:
            return route(ctx, **values)
        except InputError as error:
            return _page(ctx, "problem", 400, problem=ctx.translator(error.message))

    return guarded


@router.get("/keys")
def keys(ctx: FromLms) -> dict[str, Any]:
    return {"keys": [own_key(ctx.database).as_dict(private=False)]}


@router.get("/register/{ticket}")
@_with_framed_errors
def register(
    ctx: FromLms, ticket: str, openid_configuration: str = "", registration_token: str = ""
) -> Response:
    registration.register(
        ctx.database, ticket, openid_configuration, registration_token, ctx.origin
    )
    return _page(ctx, "registered")


@router.api_route("/login", methods=["GET", "POST"])
@_with_framed_errors
def begin(ctx: FromLms, asked: Annotated[dict[str, str], Depends(_parameters)]) -> Response:
    begun = login.begin(ctx.database, asked, ctx.origin)
    return _page(
        ctx,
        "login",
        login=begun,
        asked=asked,
        lms=origin(begun.platform.login_url),
        storage=asked.get("lti_storage_target", ""),
    )


@router.post("/launch")
@_with_framed_errors
def receive_launch(
    ctx: FromLms,
    state: Field = "",
    id_token: Field = "",
    error: Field = "",
    error_description: Field = "",
) -> Response:
    """The page fetches the login's proof from where the browser kept it, and posts it on."""
    begun = login.pending(ctx.database, state, error and (error_description or error))
    return _page(
        ctx,
        "launch",
        state=state,
        token=id_token,
        lms=origin(begun.platform.login_url),
        storage=begun.storage,
    )


@router.post("/enter")
@_with_framed_errors
def enter(ctx: Anyone, state: Field = "", proof: Field = "", id_token: Field = "") -> Response:
    return _open(ctx, *login.finish(ctx.database, state, proof, id_token))


@router.get("/open")
@_with_framed_errors
def check_cookie(ctx: FromLms, ticket: str = "") -> Response:
    """Go on if the browser kept the session's cookie, and else offer a window, where it will."""
    landing = launches.resume_landing(ctx.database, ticket)
    if ctx.account and ctx.root == landing.root:
        return ctx.redirect(_first_page(landing))
    ticket = launches.hold_landing(ctx.database, landing)  # the one in the address is used up
    return _page(ctx, "window", 200, landing.ancestors, ticket=ticket)


@router.post("/open")
@_with_framed_errors
def open_window(ctx: Anyone, ticket: Field = "") -> Response:
    landing = launches.resume_landing(ctx.database, ticket)
    rules = "Secure; SameSite=Lax" if ctx.origin.startswith("https") else "SameSite=Lax"
    return _with_session(ctx, ctx.redirect(_first_page(landing)), landing, rules)


def _with_session(
    ctx: RequestContext, response: Response, landing: Landing, rules: str
) -> Response:
    session = launches.open_session(ctx.database, landing)
    cookie = f"{FRAME_COOKIE}={session}; Path={landing.root}; HttpOnly; {rules}"
    response.headers.append("set-cookie", cookie)
    return response


def _first_page(landing: Landing) -> str:
    page = f"sections/{quote(landing.section)}" if landing.section else landing.page
    return f"{landing.root}/courses/{landing.course}{page and '/' + page}"


@router.post("/connect")
@_with_framed_errors
def connect(ctx: Anyone, ticket: Field = "", code: Field = "") -> Response:
    platform, launch = launches.resume(ctx.database, ticket)
    connected = launches.connect(ctx.database, platform, launch, code)
    return _open(ctx, platform, launch, wrong_code=not connected)


@router.post("/choose")
@_with_framed_errors
def choose(ctx: Anyone, ticket: Field = "", section: Field = "", graded: Field = "") -> Response:
    platform, launch = launches.resume(ctx.database, ticket)
    context = launches.find_context(ctx.database, platform, launch)
    if context is None or launch.linking is None:
        return _open(ctx, platform, launch)
    store = ctx.site.courses.store(context.course)
    _, title = ctx.translator, ""
    if section == _OWN_MISSES:
        section, title = "", _("What you missed, and what to reread")
    try:
        token = launches.deep_link(
            store, platform, launch, section, bool(graded), ctx.origin, title
        )
    except InputError as error:
        return _open(ctx, platform, launch, problem=ctx.translator(error.message))
    url = launch.linking.deep_link_return_url
    return _page(ctx, "chosen", 200, launch.frame_ancestors(platform), url=url, token=token)


def _open(
    ctx: RequestContext,
    platform: Platform,
    launch: Launch,
    wrong_code: bool = False,
    problem: str = "",
) -> Response:
    context = launches.find_context(ctx.database, platform, launch)
    if context and not launch.is_choosing:
        landing = launches.enter(ctx.site.courses.store(context.course), platform, context, launch)
        ticket = launches.hold_landing(ctx.database, landing)
        response = ctx.redirect(f"{landing.root}/lti/open?ticket={ticket}")
        return _with_session(ctx, response, landing, "Secure; SameSite=None; Partitioned")
    ticket = launches.hold(ctx.database, platform, launch)
    ancestors = launch.frame_ancestors(platform)
    if context is None:
        return _page(ctx, "connect", 200, ancestors, ticket=ticket, launch=launch, wrong=wrong_code)
    snapshot = ctx.site.courses.store(context.course).snapshot()
    sections = [(s, len(scores.questions(snapshot, s.id))) for s in snapshot.sections.values()]
    return _page(
        ctx,
        "choose",
        200,
        ancestors,
        ticket=ticket,
        launch=launch,
        name=snapshot.name,
        sections=sections,
        problem=problem,
    )
