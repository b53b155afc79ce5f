"""The statement resource of xAPI 1.0.3, as far as sending and fetching need it."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, HTTPException, Query, Response

from reread.course.types import Store
from reread.errors import InputError
from reread.lms import exporting, receiving
from reread.web.guards import CourseTeacher

router = APIRouter(prefix="/api/courses/{course}/xapi", tags=["xAPI"])

_VERSION = {"X-Experience-API-Version": "1.0.3"}

Json = dict[str, Any]


@router.get("/about")
def about(ctx: CourseTeacher, response: Response) -> Json:
    """The version of xAPI."""
    response.headers.update(_VERSION)
    return {"version": list(_VERSION.values())}


@router.post("/statements")
def post_statements(
    ctx: CourseTeacher, response: Response, sent: Annotated[Json | list[Json], Body()]
) -> list[str]:
    """Take answers, readings and voidings, each once. Gives the statements' ids."""
    response.headers.update(_VERSION)
    return _receive(ctx.store, sent if isinstance(sent, list) else [sent])


@router.put("/statements", status_code=204)
def put_statement(
    ctx: CourseTeacher,
    own: Annotated[str, Query(alias="statementId")],
    sent: Annotated[Json, Body()],
) -> Response:
    """Take one statement under this id."""
    if str(sent.get("id", own)).lower() != own.lower():
        raise HTTPException(400, "The statement's id differs from statementId.", _VERSION)
    _receive(ctx.store, [sent | {"id": own}])
    return Response(None, 204, _VERSION)


@router.get("/statements")
def get_statements(ctx: CourseTeacher, response: Response, after: int = 0) -> Json:
    """All answers and readings, some students at a time. `more` is the next page's address."""
    if set(ctx.request.query_params) - {"after"}:
        raise HTTPException(400, "Statements can't be filtered. Fetch them all.", _VERSION)
    response.headers.update(_VERSION)
    batch = exporting.batch(ctx.store, after)
    more = "" if batch.cursor is None else f"{ctx.request.url.path}?after={batch.cursor}"
    return {"statements": batch.statements, "more": more}


def _receive(store: Store, sent: list[Json]) -> list[str]:
    try:
        return receiving.receive(store, sent)
    except InputError as error:
        status = 409 if isinstance(error, receiving.Conflict) else 400
        raise HTTPException(status, str(error), _VERSION) from None
