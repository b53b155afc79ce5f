"""The book: its contents, sections, pictures and search, and the time spent reading it."""

from html import unescape
from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Query, Response

from reread.course.advice import progress
from reread.course.advice.search import search
from reread.course.answers.recording import record_reading
from reread.course.trials.outcomes import open_survey
from reread.recommend import Occasion
from reread.reports.embedding import for_screens
from reread.web.assets import cacheable
from reread.web.reader.desk import Desk
from reread.web.visits import Reading, Studying

router = APIRouter(prefix="/courses/{course}", include_in_schema=False)

_LONGEST_REPORT = 600  # seconds; reader.js reports at least twice as often


@router.get("")
def contents(visit: Reading) -> Response:
    desk, own, others = Desk(visit), None, None
    if learner := desk.learner:
        own = progress.done(desk.course, learner.answers, learner.readings)
        others = progress.done_by_class(visit.store, desk.course, visit.student)
    survey = visit.person and open_survey(visit.store, visit.person)
    return desk.page(
        "contents", own=own, others=others, least=progress.LEAST_STUDENTS, survey=survey
    )


@router.get("/sections/{section:path}")
def section_page(visit: Reading, section: str) -> Response:
    desk = Desk(visit)
    sections = list(desk.course.sections.values())
    place = next((n for n, found in enumerate(sections) if found.id == section), None)
    if place is None:
        raise HTTPException(404)
    return desk.page(
        "section",
        section=sections[place],
        earlier=sections[:place][-1:],
        later=sections[place + 1 :][:1],
        advice=desk.advice(Occasion("section", section)),
    )


@router.get("/search")
def search_page(visit: Reading, q: Annotated[str, Query(max_length=500)] = "") -> Response:
    desk = Desk(visit)
    return desk.page("search", query=q, hits=search(desk.course, q))


@router.get("/pictures/{part}/{name:path}")
def picture(visit: Reading, part: int, name: str) -> Response:
    """Only one that this section or question shows."""
    desk = Desk(visit)
    owner = desk.part(part, "section", "exercise")
    if owner.kind == "section":
        html = [passage.html for passage in desk.course.sections[owner.id].passages]
    else:
        exercise = desk.course.exercises[owner.id]
        html = [h for e in (exercise, *exercise.parts) for h in (e.html, *e.choices_html)]
    shown = f' src="{name}"' in unescape("".join(html))
    data = visit.store.image(name, **{owner.kind: owner.id}) if shown else None
    if not (found := data and for_screens(data)):
        raise HTTPException(404)
    response = cacheable(visit.request, *found)
    response.headers["content-security-policy"] = "sandbox; default-src 'none'"  # for an SVG
    return response


@router.post("/readings")
def log_reading(
    visit: Studying,
    section: Annotated[str, Form()],
    seconds: Annotated[float, Form(gt=0, le=_LONGEST_REPORT)],
    key: Annotated[str, Form()],
) -> Response:
    record_reading(visit.store, student=visit.student.id, section=section, seconds=seconds, key=key)
    return Response(status_code=204)
