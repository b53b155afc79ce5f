"""Inputs of three sizes, cut from public data, and the courses that are built from them."""

import csv
import gzip
import random
import re
import shutil
from contextlib import ExitStack
from functools import cached_property
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

import httpx2
from server_rig import HOST, PATIENCE, Platform, Server

import reread
from reread import Course, accounts, library
from reread.course.trials import enrolment, outcomes
from reread.course.views.curriculum import curriculum
from reread.evaluation.simulation import simulate_class

QUIZ = 100  # the most questions that each student answers


class Size(NamedTuple):
    sections: int
    students: int
    articles: int
    lessons: int


SIZES = {
    "small": Size(3, 10, 30, 10),
    "usual": Size(12, 30, 300, 100),
    "tenfold": Size(120, 300, 3000, 1000),
}


class Workload(ExitStack):
    """Each input is made when it is first asked for. Servers and courses end with the block."""

    def __init__(self, data: Path, size: Size, folder: Path) -> None:
        super().__init__()
        self.data, self.size, self.folder, self._numbers = data, size, folder, count()
        self._source = data / "links" / "microbiology"
        folder.mkdir()

    def new(self, ending: str = "") -> Path:
        return self.folder / f"{next(self._numbers)}{ending}"

    def copy(self, course: Path) -> Path:
        return shutil.copy(course, self.new(".reread"))

    def open(self, course: Path) -> Course:
        return self.enter_context(Course.open(self.copy(course)))

    def serve(self, course: Path, *, student: bool = False) -> httpx2.Client:
        """A client of a new server: with a token, and signed in as the teacher or a student."""
        path = self.copy(course)
        with Course.open(path) as opened:
            database, headers = opened.store.database, Platform(opened, []).headers
            if student:
                [code] = accounts.new_codes(opened.store, opened.students()[:1]).values()
                form = {"code": code}
            else:
                teacher = accounts.welcome_teacher(database, "teacher")
        address = f"http://{HOST}:{self.enter_context(Server(path)).port}"
        if not student:  # after the server's own link, which would replace this one
            with Course.open(path) as opened:
                form = {"link": accounts.new_link(opened.store.database, teacher)}
        client = httpx2.Client(base_url=address, timeout=PATIENCE, trust_env=False)
        assert self.enter_context(client).post("/sign-in", data=form).is_redirect
        client.event_hooks["response"] = [httpx2.Response.raise_for_status]
        if not student:
            client.headers["authorization"] = headers["authorization"]
        return client

    def _sheet(self, rows: list[dict]) -> Path:
        with (path := self.new(".csv")).open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)
        return path

    def _rows(self, name: str) -> list[dict]:
        with (self._source / name).open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    def _lines(self, source: Path, wanted: int) -> Path:
        with (gzip.open if source.suffix == ".gz" else open)(source, "rb") as file:
            lines = random.Random(0).sample(list(file), wanted)
        (path := self.new(".jsonl")).write_bytes(b"".join(lines))
        return path

    @cached_property
    def book(self) -> Path:
        text = (self._source / "book.md").read_text("utf-8")
        end = next(islice(re.finditer("^## ", text, re.M), self.size.sections, None)).start()
        (path := self.new(".md")).write_text(text[:end], "utf-8")
        return path

    @cached_property
    def sections(self) -> list[dict]:
        return [
            {"id": own.id, "title": own.title, "text": "\n\n".join(p.text for p in own.passages)}
            for own in reread.read_book(self.book).sections
        ]

    @cached_property
    def questions(self) -> Path:
        ids = {section["id"] for section in self.sections}
        kept = {row["id"] for row in self._rows("answers.csv") if row["section"] in ids}
        return self._sheet([row for row in self._rows("questions.csv") if row["id"] in kept])

    @cached_property
    def records(self) -> list[dict]:
        return [
            {"id": own.id, "question": own.text, "choices": list(own.choices)}
            for own in reread.read_questions(self.questions)
        ]

    @cached_property
    def articles(self) -> Path:
        source = self.data / "library" / "top-pagerank-2018.jsonl.gz"
        return self._lines(source, self.size.articles)

    @cached_property
    def lessons(self) -> Path:
        return self._lines(self.data / "grades" / "oak-england.jsonl", self.size.lessons)

    @cached_property
    def library(self) -> Path:
        library.add(path := self.new(), self.articles, licence="CC BY-SA")
        return path

    @cached_property
    def started(self) -> Path:
        """A course with no students yet."""
        Course.create(path := self.new(".reread"), self.book, self.questions).close()
        return path

    @cached_property
    def answers(self) -> list[dict]:
        tree = self.open(self.started).content.derived(curriculum)
        given = simulate_class(tree, self.size.students).sit(list(tree.exercises)[:QUIZ])
        return [{"student": a.student, "exercise": a.exercise, "score": a.score} for a in given]

    @cached_property
    def results(self) -> Path:
        return self._sheet(self.answers)

    @cached_property
    def taught(self) -> Path:
        """The course after its quiz."""
        with Course.open(path := self.copy(self.started)) as course:
            course.add_results(self.results)
            course.release()
        return path

    @cached_property
    def tried(self) -> Path:
        """The course after a trial and its exam."""
        dice = random.Random(0)
        with Course.open(path := self.copy(self.taught)) as course:
            enrolment.start(course.store, "trial", seed=0)
            exam = [{"student": p.id, "score": dice.randrange(100)} for p in course.students()]
            outcomes.add_scores(course.store, "trial", self._sheet(exam))
            enrolment.end(course.store, "trial")
        return path

    @cached_property
    def course(self) -> Course:
        return self.open(self.taught)

    @cached_property
    def teacher(self) -> httpx2.Client:
        return self.serve(self.taught)

    @cached_property
    def student(self) -> httpx2.Client:
        return self.serve(self.taught, student=True)
