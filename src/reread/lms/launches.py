"""What a checked launch opens: a course, a section, or a choice of section for a new link."""

from secrets import token_urlsafe
from typing import NamedTuple

from reread import accounts
from reread.errors import InputError
from reread.lms import roster
from reread.lms.calls import LmsError, origin, signed
from reread.lms.claims import CORE, LINKING, Launch, role
from reread.lms.gradebook import MOST
from reread.lms.login import platform_of
from reread.lms.scores import questions
from reread.messages import Message
from reread.store import Database, Store, lms, lms_scores, teachers
from reread.store.lms import Context
from reread.store.lms import Platform as Platform
from reread.store.lms_scores import Link

MISSES = "misses"
"""The custom parameter `page` of a link to each student's own misses and readings."""


class Landing(NamedTuple):
    """Whom a launch signs in, and the page that it opens. With no `section`, that is `page`.

    `root` names the session in its addresses, and is no secret.
    """

    root: str
    course: int
    section: str
    teacher: int | None
    student: int | None
    ancestors: str
    context: int
    page: str = ""


def find_context(database: Database, platform: Platform, launch: Launch) -> Context | None:
    """Find the launch's course in the LMS, or None if a teacher has yet to connect it."""
    who = role(launch.roles)
    if not who or (launch.is_choosing and who != "teacher"):
        raise LmsError(Message("Your role in this course of the LMS doesn't open this page."))
    same = {"platform": platform.key, "deployment": launch.deployment, "id": launch.context.id}
    found = lms.find_contexts(database, **same)
    if not found:
        if who == "student":
            raise LmsError(Message("Your teacher hasn't connected this course to Reread yet."))
        return None
    context = found[0]._replace(
        title=launch.context.title or found[0].title,
        roster_url=launch.roster.context_memberships_url or found[0].roster_url,
    )
    if context != found[0]:
        lms.save_context(database, context)
    return context


def hold(database: Database, platform: Platform, launch: Launch) -> str:
    """A ticket for a teacher's launch that waits for them to fill in a form."""
    claims = launch.model_dump(exclude={"name", "given_name", "family_name", "email"})
    return lms.issue(database, "launch", {"platform": platform.key, "claims": claims})


def resume(database: Database, ticket: str) -> tuple[Platform, Launch]:
    held = lms.redeem(database, "launch", ticket)
    return platform_of(database, held), Launch.model_validate(held["claims"], by_name=True)


def new_code(store: Store) -> str:
    """Issue a code with which one course in an LMS can be connected to this course."""
    return lms.issue(store.database, "code", {"course": store.course})


def connect(database: Database, platform: Platform, launch: Launch, code: str) -> bool:
    """Connect the launch's course by a code. Gives False if that is wrong, used or too old."""
    if ticket := lms.redeem(database, "code", code):
        names = launch.deployment, launch.context.id, launch.context.title
        lms.save_context(database, Context(platform.key, ticket["course"], *names, roster_url=""))
    return bool(ticket)


def enter(store: Store, platform: Platform, context: Context, launch: Launch) -> Landing:
    """Admit a user to this course alone. A student who comes by a graded link joins its queue."""
    database, link = store.database, _link(store, context, launch)
    teacher = student = None
    if role(launch.roles) == "teacher":
        teacher = teachers.enrol(database, context.teacher_name(launch.sub))
        teachers.assign(database, teacher, store.course)
        roster.drop_teacher(store, platform, launch.sub)
    else:
        student = roster.student_key(store, platform, context, launch.member)
        lms_scores.wake(database, student, launch.sub, link.key if link.graded else None)
    section = store.snapshot().ids.get(link.section, "")
    root, ancestors = f"/-/{token_urlsafe(6)}", launch.frame_ancestors(platform)
    page = MISSES if launch.custom.page == MISSES else ""
    return Landing(root, store.course, section, teacher, student, ancestors, context.key, page)


def open_session(database: Database, landing: Landing) -> str:
    return accounts.issue(
        database,
        "frame",
        teacher=landing.teacher,
        student=landing.student,
        course=landing.course,
        label=landing.ancestors,
    )


def hold_landing(database: Database, landing: Landing) -> str:
    """A ticket with which a browser that refused the session's cookie can get another."""
    return lms.issue(database, "landing", list(landing))


def resume_landing(database: Database, ticket: str) -> Landing:
    """Use up a ticket from `hold_landing`."""
    held = lms.redeem(database, "landing", ticket)
    if held is None or not lms.find_contexts(database, key=Landing(*held).context):
        raise LmsError(Message("You are signed out. Open the link in your LMS again."))
    return Landing(*held)


def _link(store: Store, context: Context, launch: Launch) -> Link:
    """A link keeps the section that it first opened, even if a new edition renumbers it."""
    assert launch.link
    snapshot, asked = store.snapshot(), launch.custom.section
    known = lms_scores.find_link(store.database, context.key, launch.link.id)
    if known and known.asked == asked and known.section in snapshot.ids:
        section = known.section
    else:
        try:
            section = snapshot.live("section")[snapshot.section_id(asked)].key
        except InputError:  # the first page serves better than an error
            section = 0
    graded = launch.custom.graded.lower() in ("1", "true", "yes")
    link = Link(
        context.key,
        launch.link.id,
        launch.link.title or asked,
        asked,
        section,
        graded,
        launch.grades.lineitem if graded else "",
        known.key if known else 0,
    )
    return link if link == known else lms_scores.save_link(store.database, link)


def deep_link(
    store: Store,
    platform: Platform,
    launch: Launch,
    section: str,
    graded: bool,
    own: str,
    misses_title: str = "",
) -> str:
    """The signed answer to an LMS that asked for a link. No `section` means the whole course.

    With a `misses_title`, the link has that title and opens each student's own misses.
    """
    assert launch.linking
    snapshot = store.snapshot()
    origin(launch.linking.deep_link_return_url)
    if "ltiResourceLink" not in launch.linking.accept_types:
        raise LmsError(
            Message("This part of the LMS takes no link to a tool. Add an activity instead.")
        )
    section = section and snapshot.section_id(section)
    if graded and not questions(snapshot, section):
        raise LmsError(Message("A graded link needs a section that has practice questions."))
    title = snapshot.sections[section].label if section else misses_title or snapshot.name
    custom = {"section": section, "graded": str(graded).lower()}
    custom |= {"page": MISSES} if misses_title else {}
    item: dict[str, object] = {
        "type": "ltiResourceLink",
        "title": title,
        "url": f"{own}/lti/launch",
        "custom": custom,
    }
    item |= {"lineItem": {"scoreMaximum": MOST, "label": title}} if graded else {}
    claims = {
        "aud": platform.issuer,
        "nonce": token_urlsafe(16),
        f"{CORE}version": launch.version,
        f"{CORE}message_type": "LtiDeepLinkingResponse",
        f"{CORE}deployment_id": launch.deployment,
        f"{LINKING}content_items": [item],
    }
    claims |= {} if launch.linking.data is None else {f"{LINKING}data": launch.linking.data}
    return signed(store.database, platform, claims)
