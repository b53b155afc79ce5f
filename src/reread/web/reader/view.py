"""What the reader's pages are made from: the course, and the work of whoever is reading."""

from functools import cached_property
from typing import Any
from urllib.parse import quote

from fastapi import HTTPException, Response
from markupsafe import Markup

from reread.content import Exercise, Passage
from reread.course.advice.practice import Practice
from reread.course.advice.reading import advise
from reread.course.mastery.standing import learners
from reread.course.trials.arms import personalised
from reread.recommend import Learner, Occasion, Suggestion
from reread.reports.embedding import brief, linked
from reread.store.parts import Part, PartKind
from reread.web.context import RequestContext
from reread.web.reader import fields


class ReaderView:
    """It knows the student's work as it was when first asked. Make a new one after an answer."""

    def __init__(self, ctx: RequestContext) -> None:
        self.ctx = ctx
        self.course = ctx.store.snapshot()

    @cached_property
    def learner(self) -> Learner | None:
        person = self.ctx.person
        return learners(self.ctx.store, self.course, [person])[person] if person else None

    @cached_property
    def practice(self) -> Practice:
        return Practice(self.course, self.ctx.person, self.learner.answers if self.learner else ())

    @cached_property
    def tells_gaps(self) -> bool:
        """A trial may keep them from this student."""
        return self.ctx.person is not None and personalised(self.ctx.store, self.ctx.person)

    def advice(self, occasion: Occasion) -> list[Suggestion]:
        ctx, person = self.ctx, self.ctx.person
        audience = {person: self.learner} if person and self.learner else None
        return advise(ctx.store, self.course, audience, occasion, ctx.translator)[person]

    def part(self, key: int, *kinds: PartKind) -> Part:
        """A question that they may not see is as absent as one that doesn't exist."""
        part = self.course.parts.get(key)
        if part is None or part.removed or part.kind not in kinds:
            raise HTTPException(404)
        if part.kind == "exercise" and not self.practice.may_see(part.id):
            raise HTTPException(404)
        return part

    def section_url(self, section: str, passage: Passage | None = None) -> str:
        place = f"#p-{quote(passage.id, safe='')}" if passage else ""
        return f"{self.ctx.base}/sections/{quote(section, safe='')}{place}"

    def question_url(self, exercise: str) -> str:
        return f"{self.ctx.base}/questions/{self.course.live('exercise')[exercise].key}"

    def html(self, item: Passage | Exercise | str, kind: PartKind, owner: str) -> Markup:
        """Some of a section or a question, with its maths and pictures."""
        folder = f"{self.ctx.base}/pictures/{self.course.live(kind)[owner].key}"
        return linked(item, lambda name: f"{folder}/{quote(name, safe='')}")

    def page(self, name: str, status: int = 200, /, **values: Any) -> Response:
        values |= {"view": self, "course": self.course, "fields": fields, "brief": brief}
        return self.ctx.page(f"reader/{name}.html", status, **values)
