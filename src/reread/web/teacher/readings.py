"""Outside reading: attach a library, and decide what of it students may see."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response

from reread.course import tasks
from reread.course.advice import libraries
from reread.web.guards import CourseTeacher
from reread.web.teacher import waiting
from reread.web.teacher.forms import ask_first
from reread.web.teacher.shared import (
    Text,
    address,
    opens_every_course,
    paginate,
    render_page,
    require_every_course,
    saved,
)

router = APIRouter(prefix="/teach/{course}/readings")

_SECTIONS_ON_A_PAGE = 5


@router.get("")
def readings(ctx: CourseTeacher, page: int = 1, section: str = "") -> Response:
    store, sections = ctx.store, ctx.store.snapshot().sections
    if section in sections:
        page = 1 + list(sections).index(section) // _SECTIONS_ON_A_PAGE
    shown = paginate(list(sections.values()), page, _SECTIONS_ON_A_PAGE)
    return render_page(
        ctx,
        "readings",
        library=libraries.attached(store),
        sections=sections,
        shown=shown,
        candidates={own.id: libraries.candidates(store, own.id) for own in shown.items},
        may_attach=opens_every_course(ctx),
    )


@router.get("/text")
def text(ctx: CourseTeacher, item: str, page: int = 1) -> Response:
    return render_page(
        ctx, "reading", item=libraries.read(ctx.store, item, teacher=True), page=page
    )


@router.post("/library")
def attach(ctx: CourseTeacher, folder: Text = "") -> Response:
    """With no folder, the course has no library."""
    require_every_course(ctx)
    if folder.strip():
        return waiting.run(ctx, "library", tasks.attach_library, folder=folder.strip(' "'))
    libraries.detach(ctx.store)
    return saved(ctx, "readings")


@router.post("/source")
def decide_source(
    ctx: CourseTeacher,
    action: Annotated[Literal["approve", "block", "clear"], Form()],
    source: Text,
) -> Response:
    if action == "block":
        _ = ctx.translator
        warning = _("This also takes back each approval and pin that you gave this source’s texts.")
        ask_first(ctx, _("Block all"), warning, back="readings")
    libraries.decide(ctx.store, action, source=source)
    return saved(ctx, "readings")


@router.post("/item")
def decide_item(
    ctx: CourseTeacher,
    action: Annotated[Literal["approve", "block", "clear", "pin", "unpin"], Form()],
    item: Text,
    section: Text,
    place: Text = "",
) -> Response:
    """`place` is where on the page the teacher was."""
    if action == "pin" or action == "unpin":
        libraries.pin(ctx.store, section, item, action == "pin")
    else:
        libraries.decide(ctx.store, action, [item])
    return ctx.redirect(f"{address(ctx, 'readings', section=section)}#{place}")
