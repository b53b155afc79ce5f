"""The teacher's page: add an LMS, connect its courses, fetch class lists and watch scores."""

from typing import Annotated, Any

from fastapi import APIRouter, Form, HTTPException, Response

from reread.lms import launches, registration, roster, scores
from reread.store import lms, lms_scores
from reread.store.lms import Context, Platform
from reread.web.visits import Teaching, Visit

router = APIRouter(prefix="/teach/{course}/lms")

Field = Annotated[str, Form()]


def _page(visit: Visit, **news: Any) -> Response:
    rows = scores.report(visit.store)
    contexts = lms.find_contexts(visit.database, course=visit.course)
    return visit.page(
        "lti_settings.html",
        here=_here(visit),
        platforms={platform.key: platform for platform in lms.find_platforms(visit.database)},
        contexts=contexts,
        scores=rows,
        failed=[row for row in rows if row["status"] == "failed"],
        news=news,
    )


def _here(visit: Visit) -> str:
    return f"{visit.root}/teach/{visit.course}/lms"


@router.get("")
def page(visit: Teaching) -> Response:
    return _page(visit)


@router.post("/invitations")
def invite(visit: Teaching) -> Response:
    return _page(visit, address=registration.invite(visit.database, _direct(visit), visit.origin))


@router.post("/codes")
def new_code(visit: Teaching) -> Response:
    _direct(visit)
    return _page(visit, code=launches.new_code(visit.store))


@router.post("/platforms")
def add_platform(
    visit: Teaching,
    issuer: Field,
    client_id: Field,
    login_url: Field,
    token_url: Field,
    keys_url: Field,
    deployments: Field = "",
) -> Response:
    typed = (issuer, client_id, login_url, token_url, keys_url, deployments)
    registration.add(visit.database, registration.typed_in(_direct(visit), *typed))
    return visit.redirect(_here(visit))


@router.post("/platforms/{key}")
def change_platform(
    visit: Teaching, key: int, deployments: Field = "", sites: Field = ""
) -> Response:
    registration.change(visit.database, _platform(visit, key), deployments, sites)
    return visit.redirect(_here(visit))


@router.post("/platforms/{key}/remove")
def remove_platform(visit: Teaching, key: int) -> Response:
    registration.remove(visit.database, _platform(visit, key))
    return visit.redirect(_here(visit))


@router.post("/contexts/{key}/roster")
def fetch_roster(visit: Teaching, key: int) -> Response:
    return _page(visit, roster=roster.fetch(visit.store, _context(visit, key)))


@router.post("/contexts/{key}/remove")
def disconnect(visit: Teaching, key: int) -> Response:
    _direct(visit)
    lms.disconnect(visit.database, _context(visit, key))
    return visit.redirect(_here(visit))


@router.post("/scores")
def send_again(visit: Teaching) -> Response:
    lms_scores.hurry(visit.store)
    return _page(visit, hurried=True)


def _direct(visit: Visit) -> int:
    """A teacher who came by an LMS can't let in another, and so outlast their own."""
    if visit.root:
        raise HTTPException(403)
    return visit.teacher


def _platform(visit: Visit, key: int) -> Platform:
    for platform in lms.find_platforms(visit.database, teacher=_direct(visit)):
        if platform.key == key:
            return platform
    raise HTTPException(404)


def _context(visit: Visit, key: int) -> Context:
    for context in lms.find_contexts(visit.database, course=visit.course):
        if context.key == key:
            return context
    raise HTTPException(404)
