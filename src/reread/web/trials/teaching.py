"""Start a trial, send its rounds, enter its results and read what they show."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Form, Response

from reread.course import Outcome
from reread.course.advice import rounds
from reread.course.arguments import checked_name
from reread.course.exports.report import overview
from reread.course.roster.lookup import students_by_id
from reread.course.trials import enrolment, outcomes, summary
from reread.course.types import Person, Trial
from reread.experiments import PAPER_ARMS, wording
from reread.formats.tables.values import points_of, says_no_mark
from reread.web.context import RequestContext
from reread.web.guards import CourseTeacher
from reread.web.teacher.forms import ask_first, is_edited, sent_sheet
from reread.web.teacher.handouts import printed
from reread.web.teacher.shared import Text
from reread.web.trials.plot import Axis

router = APIRouter(prefix="/teach/{course}/trials")


@router.get("")
def trials_page(ctx: CourseTeacher, group: str = "") -> Response:
    """The running trial, or else the earlier ones and a form to start the next."""
    plan = summary.running_or_plan(ctx.store, group or None)
    if isinstance(plan, Trial):
        return ctx.redirect(_address(ctx, plan))
    return ctx.page(
        "trial_start.html",
        trials=plan.earlier,
        reach=plan.reach,
        group=group,
        groups=plan.groups,
        wording=wording,
        persons=plan.persons,
        arms=enrolment.ARMS,
        paper=PAPER_ARMS,
    )


@router.post("")
def start_trial(
    ctx: CourseTeacher,
    name: Text,
    arm: Annotated[list[str], Form(default_factory=list)],
    leave_out: Annotated[list[str], Form(default_factory=list)],
    group: Text = "",
) -> Response:
    _, name = ctx.translator, checked_name(name)
    start = partial(
        enrolment.start, ctx.store, name, arms=arm, group=group or None, leave_out=leave_out
    )
    reach, planned = start(preview=True)
    who = _(
        "Who takes part: {group}. Students in the draw: {count}.",
        group=group or _("All students"),
        count=planned.counts.total(),
    )
    warning = _(
        "The draw can’t be changed. Tell the students first, and get any consent that your "
        "school requires."
    )
    power = " ".join(wording.reach_text(reach, _))
    ask_first(ctx, _("Draw lots and start"), who, power, warning, back="trials")
    start()
    return ctx.redirect(_address(ctx, enrolment.require(ctx.store, name)))


@router.get("/{key}")
def trial_page(ctx: CourseTeacher, key: int, pooled: bool = False) -> Response:
    return _page(ctx, summary.by_key(ctx.store, key), pooled=pooled)


@router.post("/{key}/rounds")
def send_round(ctx: CourseTeacher, key: int, test: Text) -> Response:
    trial = summary.by_key(ctx.store, key)
    rounds.send(ctx.store, trial.name, test)
    return ctx.redirect(_address(ctx, trial) + "#rounds")


@router.get("/{key}/round")
def round_page(ctx: CourseTeacher, key: int, test: str) -> Response:
    trial = summary.by_key(ctx.store, key)
    lists = rounds.sent(ctx.store, trial.name, test)
    return printed(ctx, *overview(ctx.store, list(lists), sent=lists), together=True)


@router.post("/{key}/end")
def end_trial(ctx: CourseTeacher, key: int) -> Response:
    trial, _ = summary.by_key(ctx.store, key), ctx.translator
    if not trial.ended:
        warning = _("Everyone gets the advice, and the survey opens. A trial can’t be resumed.")
        ask_first(ctx, _("End the trial"), warning, back=f"trials/{key}")
        enrolment.end(ctx.store, trial.name)
    return ctx.redirect(_address(ctx, trial))


@router.post("/{key}/leave-out")
def leave_out(ctx: CourseTeacher, key: int, student: Text, out: bool = True) -> Response:
    trial = summary.by_key(ctx.store, key)
    enrolment.leave_out(ctx.store, trial.name, [student], out=out)
    return ctx.redirect(_address(ctx, trial) + "#students")


@router.post("/{key}/scores")
def type_scores(ctx: CourseTeacher, key: int) -> Response:
    trial, _ = summary.by_key(ctx.store, key), ctx.translator
    scores: dict[Person, float | None] = {}
    fields = {person: f"score{person.key}" for person in students_by_id(ctx.store).values()}
    typed = {person: str(ctx.form[name]) for person, name in fields.items() if is_edited(ctx, name)}
    for person, text in typed.items():
        if (points := points_of(text)) is None and not says_no_mark(text):
            problem = _("Nothing was saved: {name}’s score is not a number.", name=person.label)
            return _page(ctx, trial, status=422, problem=problem, typed=typed)
        scores[person] = points[0] if points else None
    if doubts := outcomes.doubts_about(ctx.store, trial, scores):
        ask_first(ctx, _("Save the scores"), *map(_.say, doubts), back=f"trials/{key}")
    outcomes.add_scores(ctx.store, trial.name, scores)
    return ctx.redirect(_address(ctx, trial))


@router.post("/{key}/sheet")
def upload_sheet(ctx: CourseTeacher, key: int, what: Text = "scores") -> Response:
    trial, sheet, _ = summary.by_key(ctx.store, key), sent_sheet(ctx), ctx.translator
    add = outcomes.add_survey if what == "survey" else outcomes.add_scores
    planned = add(ctx.store, trial.name, sheet, preview=True)
    warning = _(
        "Students in {file}: {count}. It replaces what is stored for them, and can’t be undone.",
        file=sheet.path.name,
        count=planned.counts.total(),
    )
    skipped = [_("Skipped {what}: {why}.", what=own.what, why=own.why) for own in planned.skipped]
    remarks = [*skipped, *map(_.say, planned.notes)]
    ask_first(ctx, _("Add the sheet"), warning, *remarks, back=f"trials/{key}", sheet=sheet)
    return _page(ctx, trial, outcome=add(ctx.store, trial.name, sheet))


def _page(
    ctx: RequestContext,
    trial: Trial,
    *,
    pooled: bool = False,
    status: int = 200,
    problem: str = "",
    typed: dict[Person, str] | None = None,
    outcome: Outcome | None = None,
) -> Response:
    """Render a trial's page. Only the teacher's own courses can be pooled."""
    assert ctx.account
    own_courses = map(ctx.site.courses.store, ctx.account.courses)
    shown = summary.summarise(ctx.store, trial, own_courses, pooled=pooled)
    return ctx.page(
        "trial.html",
        status,
        trial=trial,
        here=_address(ctx, trial),
        summary=shown,
        findings=shown.findings,
        axis=Axis.around(shown.findings.effects),
        wording=wording,
        pooled=pooled,
        problem=problem,
        typed=typed or {},
        outcome=outcome,
    )


def _address(ctx: RequestContext, trial: Trial) -> str:
    return f"{ctx.root}/teach/{ctx.course}/trials/{trial.key}"
