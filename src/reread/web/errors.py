"""An error as a page, or under /api/ as JSON with a `detail`."""

import logging
from urllib.parse import urlencode

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from reread.errors import InputError, LimitError, NotFoundError, RereadError
from reread.messages import Message, Translator
from reread.web.context import RequestContext, is_api

_BY_STATUS = {
    401: Message("Sign in first."),
    403: Message("You can't do this here. Go back, load the page again, and try once more."),
    404: Message("There is nothing at this address."),
    413: Message("That is more than Reread takes at once. Send less at a time."),
    422: Message("Something in the form is missing or wrong. Go back and check it."),
    500: Message("Something went wrong in Reread. The server's window says what."),
    503: Message("Reread can't do this just now. Try again in a moment."),
}


class Interruption(Exception):
    """Ends a request early with a response that is no error, such as a question."""

    def __init__(self, response: Response) -> None:
        self.response = response


def install(app: FastAPI) -> None:
    for kind in (Interruption, RereadError, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(kind, respond)


def respond(request: Request, error: Exception) -> Response:
    """Answer with a page in the reader's language, or with English JSON under /api/."""
    if isinstance(error, Interruption):
        return error.response
    ctx: RequestContext = request.state.ctx
    status = _status(error)
    if status == 503:
        logging.getLogger("reread").warning("%s", error)
    message = _BY_STATUS.get(status, _BY_STATUS[404])
    if isinstance(error, InputError) or (isinstance(error, RereadError) and ctx.is_teacher):
        message = error.message
    if status == 401 and ctx.root:
        message = Message("You are signed out. Open the link in your LMS again.")
    if is_api(request):
        return _as_json(error, status, Translator("en")(message))
    if status == 401 and request.method == "GET" and not ctx.root:
        path = request.scope["path"]
        return ctx.redirect("/sign-in" + ("" if path == "/" else f"?{urlencode({'next': path})}"))
    return ctx.page("error.html", status, message=ctx.translator(message))


def _status(error: Exception) -> int:
    if isinstance(error, HTTPException):
        return error.status_code
    if isinstance(error, NotFoundError):
        return 404
    if isinstance(error, LimitError):
        return 413
    if isinstance(error, InputError | RequestValidationError):
        return 422
    return 503 if isinstance(error, RereadError) else 500


def _as_json(error: Exception, status: int, message: str) -> Response:
    headers = {}
    if isinstance(error, RequestValidationError):
        places = ((".".join(map(str, e["loc"])), e["msg"]) for e in error.errors()[:5])
        message = "; ".join(f"{place}: {problem}" for place, problem in places)
    elif status == 401:
        message = "Send an API token, as in: Authorization: Bearer TOKEN"
        headers = {"www-authenticate": "Bearer"}
    elif isinstance(error, HTTPException):
        message, headers = error.detail, dict(error.headers or {})
    return JSONResponse({"detail": message.encode(errors="replace").decode()}, status, headers)
