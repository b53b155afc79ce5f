"""Stylesheets and scripts, and the check that the server is well."""

from functools import cache
from hashlib import sha256

from fastapi import APIRouter, HTTPException, Request, Response

from reread.reports.pages import TEMPLATES
from reread.web.context import FOLDER
from reread.web.guards import Anyone

router = APIRouter()

_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


@router.get("/health", tags=["server"])
def health(ctx: Anyone) -> dict[str, str]:
    """Answers 200 while the database can be reached, and 503 otherwise."""
    ctx.site.courses.check_health()
    return {"status": "ok"}


@router.get("/static/{name}", include_in_schema=False)
async def static(request: Request, name: str) -> Response:
    if name not in _files():
        raise HTTPException(404)
    return cacheable(request, *_files()[name])


def cacheable(request: Request, data: bytes, kind: str) -> Response:
    """Send a file with an ETag, or 304 if the browser has this version."""
    tag = f'"{sha256(data).hexdigest()[:20]}"'
    headers = {"etag": tag, "cache-control": "private, no-cache"}
    if request.headers.get("if-none-match") == tag:
        return Response(None, 304, headers)
    return Response(data, 200, headers, kind)


@cache
def _files() -> dict[str, tuple[bytes, str]]:
    """From any folder named `static` in this package, and the reports' stylesheets."""
    paths = [*TEMPLATES.glob("*.css"), *FOLDER.glob("**/static/*")]
    return {p.name: (p.read_bytes(), _TYPES[p.suffix]) for p in paths if p.suffix in _TYPES}
