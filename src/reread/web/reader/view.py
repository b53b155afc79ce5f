"""What the reader's templates are given: a reader, with the addresses and HTML of their course."""

from collections.abc import Sequence
from functools import cached_property
from time import time
from typing import Any
from urllib.parse import quote, urlencode

from fastapi import Response
from markupsafe import Markup

from reread.content import Exercise, Passage
from reread.course.advice.practice import placed
from reread.course.advice.reader import Reader
from reread.course.advice.today import Today
from reread.course.types import PartKind
from reread.reports.embedding import brief, in_full, linked, marked_passage, numbered_blanks
from reread.web.context import RequestContext
from reread.web.reader import fields

_QUIZ_SECONDS = 300


class ReaderView(Reader):
    """The reader who sent a request, and the rendering of their pages."""

    def __init__(self, ctx: RequestContext) -> None:
        super().__init__(ctx.store, ctx.person, ctx.translator, logged=not ctx.viewed_student)
        self.ctx = ctx
        # In a quiz, addresses carry the time of its first answer, or 0 before that.
        start = ctx.request.query_params.get("quiz", "")[:12]
        self.quiz_start = int(start) if start.isdecimal() and ctx.person else None
        if self.quiz_start == 0 and ctx.request.method == "POST":
            self.quiz_start = int(time())

    def start_quiz(self) -> None:
        """Make each answer on this page lead on to the quiz's next question."""
        self.quiz_start = self.quiz_start or 0

    @property
    def quiz_is_over(self) -> bool:
        return bool(self.quiz_start and time() - self.quiz_start >= _QUIZ_SECONDS)

    @cached_property
    def today(self) -> Today:
        return Today(self, self.ctx.translator)

    def quiz_url(self, *, after: str = "", topic: str = "") -> str:
        key = self.course.live("exercise")[after].key if after else None
        return self._url("quiz", after=key, topic=topic or None)

    def _url(self, path: str, **query: object) -> str:
        query["quiz"] = self.quiz_start
        given = urlencode({name: value for name, value in query.items() if value is not None})
        return f"{self.ctx.base}/{path}" + f"?{given}" * bool(given)

    def section_url(
        self, section: str, passage: Passage | None = None, missed: Exercise | None = None
    ) -> str:
        """Return a section's address. With `missed`, its page leads back to that result."""
        place = f"#p-{quote(passage.id, safe='')}" if passage else ""
        path = f"sections/{quote(section, safe='')}"
        if missed is None:
            return f"{self.ctx.base}/{path}{place}"
        return self._url(path, missed=self.course.live("exercise")[missed.id].key) + place

    def result_url(self, question: int) -> str:
        return self._url(f"questions/{question}", result=1)

    def question_url(self, exercise: str, **query: object) -> str:
        return self._url(f"questions/{self.course.live('exercise')[exercise].key}", **query)

    def html(self, item: Passage | Exercise | str, kind: PartKind, owner: str) -> Markup:
        """Some of a section or a question, with its maths, pictures and links within the book."""
        folder = f"{self.ctx.base}/pictures/{self.course.live(kind)[owner].key}"
        section = owner if kind == "section" else self.course.derived(placed).get(owner)

        def place_of(address: str) -> str:
            if isinstance(item, str) or not section:
                return ""
            found = self.cited(section, item.place.file, address)
            return self.section_url(*found) if found else ""

        return linked(item, lambda name: f"{folder}/{quote(name, safe='')}", place_of)

    def marked_html(self, passage: Passage, section: str, sentences: Sequence[str]) -> Markup:
        return marked_passage(passage, self.html(passage, "section", section), sentences)

    def page(self, name: str, status: int = 200, /, **values: Any) -> Response:
        values |= {"view": self, "course": self.course, "fields": fields, "brief": brief}
        values |= {"numbered_blanks": numbered_blanks, "in_full": in_full}
        return self.ctx.page(f"reader/{name}.html", status, **values)
