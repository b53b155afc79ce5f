"""Start a trial, send its rounds, enter its results and read what they show."""

from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Depends, Form, HTTPException, Request, Response, UploadFile
from fastapi.responses import HTMLResponse
from starlette.datastructures import FormData

from reread.course import Outcome
from reread.course.advice import rounds
from reread.course.exports.report import overview
from reread.course.trials import enrolment, outcomes
from reread.errors import InputError
from reread.experiments import PAPER_ARMS, wording
from reread.formats.io.source import Source
from reread.formats.tables.values import points_of, says_no_mark
from reread.reports.pages import render
from reread.reports.sheets import Sheet
from reread.store import people, trials
from reread.store.codec import from_micros
from reread.web.context import RequestContext
from reread.web.guards import CourseTeacher
from reread.web.trials.plot import Axis

router = APIRouter(prefix="/teach/{course}/trials")

Text = Annotated[str, Form()]

_PRINTED = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; frame-ancestors 'none'"


async def _whole_form(request: Request) -> FormData:
    return await request.form()


@router.get("")
def trials_page(ctx: CourseTeacher, group: str = "") -> Response:
    """The running trial, or else the earlier ones and a form to start the next."""
    if trial := trials.running(ctx.store):
        return ctx.redirect(_address(ctx, trial))
    persons = people.everyone(ctx.store)
    try:
        reach, _ = enrolment.start(ctx.store, "preview", group=group or None, preview=True)
    except InputError:  # too few students, or no such class
        reach = None
    return ctx.page(
        "trial_start.html", trials=trials.listed(ctx.store), reach=reach, group=group,
        groups=sorted({name for person in persons for name in person.groups}), wording=wording,
        persons=people.everyone(ctx.store, group or None), arms=enrolment.ARMS, paper=PAPER_ARMS,
    )  # fmt: skip


@router.post("")
def start_trial(
    ctx: CourseTeacher,
    name: Text,
    arm: Annotated[list[str], Form(default_factory=list)],
    leave_out: Annotated[list[str], Form(default_factory=list)],
    group: Text = "",
) -> Response:
    enrolment.start(ctx.store, name, arms=arm, group=group or None, leave_out=leave_out)
    return ctx.redirect(_address(ctx, enrolment.require(ctx.store, name)))


@router.get("/{key}")
def trial_page(ctx: CourseTeacher, key: int, pooled: bool = False) -> Response:
    return _page(ctx, _trial(ctx, key), pooled=pooled)


@router.post("/{key}/rounds")
def send_round(ctx: CourseTeacher, key: int, test: Text) -> Response:
    trial = _trial(ctx, key)
    rounds.send(ctx.store, trial.name, test)
    return ctx.redirect(_address(ctx, trial) + "#rounds")


@router.get("/{key}/round")
def round_page(ctx: CourseTeacher, key: int, test: str) -> Response:
    trial = _trial(ctx, key)
    lists = rounds.sent(ctx.store, trial.name, test)
    heading, found = overview(ctx.store, list(lists), sent=lists)
    sheets = [Sheet(student, found.material, ctx.store.image) for student in found.students]
    page = render(
        "sheets.html", heading.language, heading=heading, sheets=sheets, together=True, served=True
    )
    return HTMLResponse(page, headers={"content-security-policy": _PRINTED})


@router.post("/{key}/end")
def end_trial(ctx: CourseTeacher, key: int) -> Response:
    trial = _trial(ctx, key)
    enrolment.end(ctx.store, trial.name)
    return ctx.redirect(_address(ctx, trial))


@router.post("/{key}/leave-out")
def leave_out(ctx: CourseTeacher, key: int, student: Text, out: bool = True) -> Response:
    trial = _trial(ctx, key)
    enrolment.leave_out(ctx.store, trial.name, [student], out=out)
    return ctx.redirect(_address(ctx, trial) + "#students")


@router.post("/{key}/scores")
def type_scores(
    ctx: CourseTeacher, key: int, form: Annotated[FormData, Depends(_whole_form)]
) -> Response:
    trial, _ = _trial(ctx, key), ctx.translator
    scores: dict[people.Person, float | None] = {}
    fields = {person: f"score{person.key}" for person in people.everyone(ctx.store)}
    typed = {person: str(form[name]) for person, name in fields.items() if name in form}
    for person, text in typed.items():
        if (points := points_of(text)) is None and not says_no_mark(text):
            problem = _("Nothing was saved: {name}’s score is not a number.", name=person.label)
            return _page(ctx, trial, status=422, problem=problem, typed=typed)
        scores[person] = points[0] if points else None
    outcomes.add_scores(ctx.store, trial.name, scores)
    return ctx.redirect(_address(ctx, trial))


@router.post("/{key}/sheet")
def upload_sheet(ctx: CourseTeacher, key: int, file: UploadFile, what: Text = "scores") -> Response:
    trial, source = _trial(ctx, key), Source(Path(file.filename or "sheet"), file.file.read())
    add = outcomes.add_survey if what == "survey" else outcomes.add_scores
    return _page(ctx, trial, outcome=add(ctx.store, trial.name, source))


def _page(
    ctx: RequestContext,
    trial: trials.Trial,
    *,
    pooled: bool = False,
    status: int = 200,
    problem: str = "",
    typed: dict[people.Person, str] | None = None,
    outcome: Outcome | None = None,
) -> Response:
    """Only the teacher's own courses can be pooled."""
    assert ctx.account
    store, drawn = ctx.store, enrolment.members(ctx.store, trial)
    alike = [
        other
        for other in map(ctx.site.store, ctx.account.courses)
        if (same := enrolment.find(other, trial.name)) and same.design.arms == trial.design.arms
    ]
    findings = outcomes.pool(alike if pooled else [store], trial.name)
    inside = [member for member in drawn.values() if not member.left_out]
    return ctx.page(
        "trial.html", status, trial=trial, here=_address(ctx, trial), drawn=drawn,
        findings=findings, axis=Axis.around(findings.effects), wording=wording, pooled=pooled,
        courses=len(alike), rounds=trials.rounds(store, trial), day=from_micros,
        reach=findings.reach if findings.effects else enrolment.reach_of(inside, trial.design.arms),
        comments=sorted(filter(None, (outcomes.reply_of(member).comment for member in inside))),
        problem=problem, typed=typed or {}, outcome=outcome,
    )  # fmt: skip


def _trial(ctx: RequestContext, key: int) -> trials.Trial:
    for trial in trials.listed(ctx.store):
        if trial.key == key:
            return trial
    raise HTTPException(404)


def _address(ctx: RequestContext, trial: trials.Trial) -> str:
    return f"{ctx.root}/teach/{ctx.course}/trials/{trial.key}"
