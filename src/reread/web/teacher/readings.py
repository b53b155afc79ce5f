"""Outside reading: attach a library, and decide what of it students may see."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response

from reread.course import tasks
from reread.course.advice import libraries
from reread.web.teacher import waiting
from reread.web.teacher.shared import (
    Text,
    address,
    opens_every_course,
    require_every_course,
    saved,
    show,
    sliced,
)
from reread.web.visits import Teaching
from reread.web.wording import without_commands

router = APIRouter(prefix="/teach/{course}/readings")

_SECTIONS_ON_A_PAGE = 5


@router.get("")
def readings(visit: Teaching, page: int = 1, section: str = "") -> Response:
    store, sections = visit.store, visit.store.snapshot().sections
    if section in sections:
        page = 1 + list(sections).index(section) // _SECTIONS_ON_A_PAGE
    shown = sliced(list(sections.values()), page, _SECTIONS_ON_A_PAGE)
    return show(
        visit, "readings", library=libraries.attached(store), sections=sections, shown=shown,
        candidates={own.id: libraries.candidates(store, own.id) for own in shown.items},
        may_attach=opens_every_course(visit), plain=without_commands,
    )  # fmt: skip


@router.get("/text")
def text(visit: Teaching, item: str, page: int = 1) -> Response:
    return show(visit, "reading", item=libraries.read(visit.store, item, teacher=True), page=page)


@router.post("/library")
def attach(visit: Teaching, folder: Text = "") -> Response:
    """With no folder, the course has no library."""
    require_every_course(visit)
    if folder.strip():
        return waiting.run(visit, "library", tasks.attach_library, folder=folder.strip(' "'))
    libraries.detach(visit.store)
    return saved(visit, "readings")


@router.post("/source")
def decide_source(
    visit: Teaching, action: Annotated[Literal["approve", "block", "clear"], Form()], source: Text
) -> Response:
    libraries.decide(visit.store, action, source=source)
    return saved(visit, "readings")


@router.post("/item")
def decide_item(
    visit: Teaching,
    action: Annotated[Literal["approve", "block", "clear", "pin", "unpin"], Form()],
    item: Text,
    section: Text,
    place: Text = "",
) -> Response:
    """`place` is where on the page the teacher was."""
    if action == "pin" or action == "unpin":
        libraries.pin(visit.store, section, item, action == "pin")
    else:
        libraries.decide(visit.store, action, [item])
    return visit.redirect(f"{address(visit, 'readings', section=section)}#{place}")
