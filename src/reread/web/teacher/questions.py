"""The questions: release them, and review each one's link."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Form, Response

from reread.course.content import corrections, review
from reread.course.views.curriculum import curriculum
from reread.reports.embedding import brief, embedded
from reread.reports.feedback import Places
from reread.reports.review import Candidate, question_row
from reread.store import Snapshot
from reread.web.teacher.shared import Text, address, found, saved, show, sliced
from reread.web.visits import Teaching

router = APIRouter(prefix="/teach/{course}")


@router.get("/questions")
def questions(visit: Teaching, bank: str = "", search: str = "", page: int = 1) -> Response:
    now = visit.store.snapshot()
    banks: dict[str, list[str]] = {name: [] for name in now.live("bank")}
    for name, part in now.live("exercise").items():
        banks[now.parts[part.owner].id].append(name)
    listed = [now.exercises[name] for name in banks.get(bank, now.exercises)]
    wanted = search.strip().casefold()
    return show(
        visit, "questions", now=now, banks=banks, bank=bank, search=search, brief=brief,
        in_books={name for name, p in now.live("bank").items() if now.origins[p.key].book},
        rows=sliced([e for e in listed if wanted in f"{e.id} {e.text}".casefold()], page),
    )  # fmt: skip


@router.post("/release")
def release(
    visit: Teaching,
    released: Annotated[bool, Form()],
    question: Annotated[list[str] | None, Form()] = None,
    whole: Text = "",
    bank: str = "",
    search: str = "",
    page: int = 1,
) -> Response:
    """The ticked questions, or the `whole` of a bank."""
    ids = None if whole else question or []
    corrections.release(visit.store, ids, bank=whole or None, released=released)
    return saved(visit, "questions", bank=bank, search=search, page=page)


@router.get("/links")
def link(visit: Teaching, question: str = "", previous: str = "") -> Response:
    """One question beside its passages: the one asked for, else the first in doubt."""
    store, now = visit.store, visit.store.snapshot()
    waiting = review.doubtful(now)
    if not (name := question or "".join(waiting[:1])):
        return show(visit, "link", row=None, previous=previous)
    exercise, places, candidates = found(now.exercises.get(name)), now.derived(_places), []
    for own in now.links[name]:
        section, passage = places.of(own)
        text = embedded(passage, partial(store.image, section=section.id))
        candidates.append(Candidate(places.name(section, " "), own.page, own.confidence, text))
    return show(
        visit, "link", now=now, places=places, links=now.links[name], left=len(waiting),
        row=question_row(exercise, candidates, partial(store.image, exercise=name)),
        decided=review.decisions(now, name), previous=previous, following=_after(waiting, name),
        topics=now.derived(curriculum).exercises[name].main if now.topics else (),
    )  # fmt: skip


@router.post("/links")
def decide(visit: Teaching, question: Text, verdict: Text, section: Text = "") -> Response:
    """`verdict` is `pin:` and a section, `other` for the one in `section`, `none` or `clear`."""
    store = visit.store
    found(store.snapshot().exercises.get(question))
    following = _after(review.doubtful(store.snapshot()), question)
    if verdict == "clear":
        review.take_back(store, question)
        return saved(visit, "links", question=question)
    if verdict == "none":
        review.rule_out(store, question)
    else:
        target = section if verdict == "other" else verdict.removeprefix("pin:")
        corrections.correct(store, "pin", "link", question, target)
    return visit.redirect(address(visit, "links", question=following, previous=question))


@router.post("/question-topic")
def pin_topic(visit: Teaching, question: Text, topic: Text) -> Response:
    corrections.correct(visit.store, "pin", "topic", question, topic)
    return saved(visit, "links", question=question)


def _after(waiting: list[str], name: str) -> str:
    """The next in doubt, going round. Empty if there is no other."""
    start = waiting.index(name) if name in waiting else 0
    return next((other for other in waiting[start:] + waiting[:start] if other != name), "")


def _places(snapshot: Snapshot) -> Places:
    return Places(snapshot.book)
