"""A course's sections, questions and topics, and the links between them."""

from collections.abc import Sequence

from reread import formats
from reread.course.content import contents, corrections
from reread.course.derive.links import kept_linker
from reread.course.outcome import Count
from reread.course.views.curriculum import curriculum
from reread.errors import InputError
from reread.web.api import bodies, replies
from reread.web.api.bodies import Id, Many
from reread.web.api.replies import Changes, Page
from reread.web.api.routing import Ids, Window, new_router, require
from reread.web.guards import CourseTeacher

router = new_router("content")


@router.get("/sections")
def list_sections(ctx: CourseTeacher, window: Window) -> Page[replies.Section]:
    found, total = window.of(ctx.store.snapshot().sections, "section")
    items = [
        replies.Section(
            id=s.id,
            title=s.title,
            number=s.number,
            chapter=s.chapter.title if s.chapter else "",
            passages=[replies.Passage.model_validate(passage) for passage in s.passages],
        )
        for s in found
    ]
    return Page(items=items, total=total)


@router.post("/sections")
def put_sections(
    ctx: CourseTeacher, sections: Many[bodies.NewSection], book: Id | None = None
) -> Changes:
    """Add or replace sections by id. New ones go last. Every question is then linked afresh.

    Name the `book` only in a course that has several.
    """
    return Changes.of(contents.put_sections(ctx.store, _records(sections), book=book))


@router.delete("/sections")
def remove_sections(ctx: CourseTeacher, ids: Ids) -> Changes:
    require(ctx.store.snapshot().live("section"), ids, "section")
    return Changes.of(contents.remove(ctx.store, "sections", ids))


@router.get("/questions")
def list_questions(ctx: CourseTeacher, window: Window) -> Page[replies.Question]:
    """With their right answers, so this is not for students."""
    snapshot = ctx.store.snapshot()
    found, total = window.of(snapshot.exercises, "question")
    items = [
        replies.Question(
            id=e.id,
            question=e.text,
            choices=list(e.choices),
            answer=list(e.answers),
            solution=e.solution,
            released=e.id in snapshot.released,
        )
        for e in found
    ]
    return Page(items=items, total=total)


@router.post("/questions")
def put_questions(ctx: CourseTeacher, questions: Many[bodies.NewQuestion]) -> Changes:
    """Add or replace questions by id, and link them. A replaced one keeps its answers."""
    return Changes.of(contents.put_questions(ctx.store, _records(questions)))


@router.delete("/questions")
def remove_questions(ctx: CourseTeacher, ids: Ids) -> Changes:
    """Students' answers stay stored, and count again if the question comes back."""
    require(ctx.store.snapshot().live("exercise"), ids, "question")
    return Changes.of(contents.remove(ctx.store, "questions", ids))


@router.post("/releases")
def release_questions(ctx: CourseTeacher, given: bodies.Release) -> Changes:
    """Let advice offer these questions to students who haven't met them, or stop that."""
    count = corrections.release(ctx.store, given.ids, released=given.released)
    what = Count.RELEASED_QUESTIONS if given.released else Count.WITHHELD_QUESTIONS
    return Changes(counts={what: count}, notes=[])


@router.get("/topics")
def list_topics(ctx: CourseTeacher, window: Window) -> Page[replies.Topic]:
    """The course's own tree. While it has none, its chapters and sections."""
    tree = ctx.store.snapshot().derived(curriculum).topics
    found, total = window.of({topic.id: topic for topic in tree}, "topic")
    items = [
        replies.Topic(id=t.id, title=t.title, description=t.description, parent=t.parent or None)
        for t in found
    ]
    return Page(items=items, total=total)


@router.post("/topics")
def put_topics(ctx: CourseTeacher, topics: Many[bodies.NewTopic]) -> Changes:
    """Add or replace topics by id. Gaps are then reported by these."""
    return Changes.of(contents.put_topics(ctx.store, _records(topics)))


@router.delete("/topics")
def remove_topics(ctx: CourseTeacher, ids: Ids) -> Changes:
    require(ctx.store.snapshot().live("topic"), ids, "topic of its own")
    return Changes.of(contents.remove(ctx.store, "topics", ids))


@router.get("/links")
def list_links(ctx: CourseTeacher, window: Window) -> Page[replies.Link]:
    """Each question's ranked sections. `id`, `offset`, `limit` and `total` count questions."""
    found, total = window.of(ctx.store.snapshot().links, "question")
    items = [replies.Link.model_validate(link) for links in found for link in links]
    return Page(items=items, total=total)


@router.post("/links")
def link_questions(ctx: CourseTeacher, given: bodies.ToLink) -> list[replies.Link]:
    """Link questions to the course's sections, and store nothing.

    A question with no id goes by its place in the list, from 1.
    """
    records = [{"id": str(place)} | own for place, own in enumerate(_records(given.questions), 1)]
    bank = formats.questions_from_records(records)
    if len(bank) < len(records):
        raise InputError("A question has no text. Give each its `question`.")
    links = kept_linker(ctx.store.snapshot()).link(bank, top=given.top)
    return [replies.Link.model_validate(link) for link in links]


@router.post("/corrections", status_code=204)
def correct(ctx: CourseTeacher, given: bodies.NewCorrection) -> None:
    """Overrule what was computed. A correction outlasts changes to the content."""
    corrections.correct(ctx.store, **given.model_dump())


def _records(given: Sequence[bodies.Body]) -> list[dict[str, object]]:
    return [one.model_dump(exclude_none=True) for one in given]
