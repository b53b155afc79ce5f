"""What the reader's templates are given: a reader, with the addresses and HTML of their course."""

from typing import Any
from urllib.parse import quote

from fastapi import Response
from markupsafe import Markup

from reread.content import Exercise, Passage
from reread.course.advice.reader import Reader
from reread.course.types import PartKind
from reread.reports.embedding import brief, linked, numbered_blanks
from reread.web.context import RequestContext
from reread.web.reader import fields


class ReaderView(Reader):
    """The reader who sent a request, and the rendering of their pages."""

    def __init__(self, ctx: RequestContext) -> None:
        super().__init__(ctx.store, ctx.person, ctx.translator)
        self.ctx = ctx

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
        values["numbered_blanks"] = numbered_blanks
        return self.ctx.page(f"reader/{name}.html", status, **values)
