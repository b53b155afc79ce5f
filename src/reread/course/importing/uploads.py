"""Files of any kind, dropped in together: tell each by its content, preview them, store them."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, cast

from reread import formats
from reread.concepts import checked_topics
from reread.content import Book, Results
from reread.course import lifecycle
from reread.course.content import books, contents
from reread.course.importing.matching import UnconfirmedSlots
from reread.course.importing.results import add_results, paired
from reread.course.outcome import Outcome
from reread.course.roster import classroom
from reread.errors import InputError
from reread.formats.io.file_names import portable
from reread.formats.io.ids import Ids
from reread.formats.io.source import Source
from reread.formats.purpose import purpose_of
from reread.formats.results.options import ResultOptions
from reread.formats.tables.dates import DateOrder
from reread.jobs.worker import JobContext
from reread.store import Snapshot, Store, course_keys
from reread.store.draft import Draft

KINDS = ("questions", "book", "topics", "students", "results")
"""In the order in which they are added. A file of any other kind is left out."""

_MOST_SKIPPED = 50
_CONTENTS_SHOWN = 400


@dataclass
class Upload:
    """One file: what the teacher has said of it, and what it gives or why it can't be added.

    `said` and `asked` go by the names of the options of `reread add`, and `said` has the `kind`.
    """

    name: str
    said: dict[str, str]
    title: str = ""
    counts: dict[str, int] = field(default_factory=dict)
    contents: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    skipped_count: int = 0
    unknown: list[str] = field(default_factory=list)
    changes: bool = False
    problem: str = ""
    asked: list[str] = field(default_factory=list)
    choices: list[str] = field(default_factory=list)
    """What the teacher may choose from: banks, or the books in one archive."""
    slots: dict[str, str] = field(default_factory=dict)
    stored: bool = False
    joined: bool = False
    """It is read together with Moodle's other report."""

    @property
    def kind(self) -> str:
        return self.said.get("kind", "")

    def tell(self, outcome: Outcome) -> None:
        self.counts, self.notes, self.unknown = outcome.counts, outcome.notes, outcome.unknown
        self.skipped_count = len(outcome.skipped)
        for item in outcome.skipped[:_MOST_SKIPPED]:
            line = f" (line {item.place.line})" if item.place.line else ""
            self.skipped.append(f"{item.what}{line}: {item.why}")
        self.changes = outcome.changes


def place(folder: str, number: int, name: str) -> Path:
    """Each file has a folder to itself, so that no book can include a results file."""
    (own := Path(folder, str(number))).mkdir()
    return own / portable(re.split(r"[\\/]", name)[-1])


def take(
    context: JobContext,
    said: Sequence[dict[str, str]],
    course: Mapping[str, str],
    keep: bool = False,
) -> dict[str, Any]:
    """Preview the job's files. With `keep`, store them too, unless one raises a question.

    `course` has a new course's `name` and `method`.
    """
    files = _Files(context, said)
    is_new = context.job.course is None
    files.rehearse(_Rehearsal(context, Snapshot("") if is_new else context.store.snapshot()))
    titles = [upload.title for upload in files.uploads.values() if upload.title]
    name = course.get("name", "").strip() or "".join(titles[:1])
    name = Ids(course_keys(context.database)).claim(name) if name else ""
    ready = not files.has_problem and (bool(titles) or not is_new)
    if stored := keep and ready:
        stored = files.store(name, course.get("method") or None)
    uploads = [vars(upload) for upload in files.uploads.values()]
    return {"uploads": uploads, "course": {**course, "name": name}, "stored": stored}


class _Rehearsal(Store):
    """The course with a draft laid over it, for previews alone. A new course has no students."""

    def __init__(self, context: JobContext, content: Snapshot) -> None:
        super().__init__(context.database, context.job.course or 0)
        self.content = content

    def snapshot(self) -> Snapshot:
        return self.content

    @contextmanager
    def changing(self) -> Iterator[Snapshot]:
        yield self.content

    @contextmanager
    def drafting(self, outcome: Outcome) -> Iterator[Draft]:
        yield (draft := Draft(self.content))
        outcome.changes = bool(draft.parts)
        last = max([self.content.last_key, *draft.parts])
        self.content = replace(draft.snapshot(), last_key=last)


class _Files:
    """Each file is read once, for both the preview and the import."""

    def __init__(self, context: JobContext, said: Sequence[dict[str, str]]) -> None:
        paths = [path for n in range(len(said)) for path in (context.folder / str(n)).glob("*")]
        if len(paths) != len(said):
            raise InputError("The files are no longer here. Add them again.")
        self.context = context
        self.uploads = {path: Upload(path.name, own) for path, own in zip(paths, said, strict=True)}
        self.books: dict[Path, Book] = {}
        self.results: dict[Path, Results] = {}
        for done, path in enumerate(paths):
            context.progress("Reading the files", done, len(paths))
            with self._handling(path):
                self._read(path, self.uploads[path])
        whole = paired(self.results, lambda path: _options(self.uploads[path].said))
        for path in self.results.keys() - whole.keys():
            self.uploads[path].joined = True
        self.results = whole

    @property
    def has_problem(self) -> bool:
        return any(upload.problem for upload in self.uploads.values() if upload.kind in KINDS)

    def _read(self, path: Path, upload: Upload) -> None:
        if not upload.kind:
            upload.said["kind"] = "none"  # it is left out if it can't be told
            upload.said["kind"] = purpose_of(Source(path))
        if upload.kind == "book":
            book = formats.read_book(path, book=upload.said.get("book") or None)
            self.books[path], upload.title = book, book.title
            upload.contents = [section.label for section in book.sections[:_CONTENTS_SHOWN]]
        elif upload.kind == "results":
            self.results[path] = formats.read_results(path, _options(upload.said))

    def _in_order(self) -> list[Path]:
        ready = [p for p, own in self.uploads.items() if not own.problem and not own.joined]
        return [path for kind in KINDS for path in ready if self.uploads[path].kind == kind]

    def rehearse(self, stage: _Rehearsal) -> None:
        """Nothing is linked yet, so a wrong file shows within seconds."""
        for path in self._in_order():
            upload, outcome = self.uploads[path], Outcome(path.name)
            with self._handling(path, stage):
                if upload.kind == "questions":
                    with stage.drafting(outcome) as draft:
                        contents.draft_bank(draft, path, outcome)
                elif book := self.books.get(path):
                    outcome.skipped += book.skipped
                    with stage.drafting(outcome) as draft:
                        part = books.put_book(draft, book, outcome)
                        books.put_own_exercises(draft, part, book, outcome)
                elif upload.kind == "topics":
                    with stage.drafting(outcome) as draft:
                        contents.put_tree(draft, checked_topics(formats.read_topics(path)), outcome)
                else:
                    outcome = self._add(stage, path, preview=True)
                upload.tell(outcome)

    def store(self, name: str, method: str | None) -> bool:
        """False if a file raises a question only now, beside another. Those before it stay."""
        paths, context = self._in_order(), self.context
        if context.job.course is None:
            first = next(path for path in paths if path in self.books)
            banks = [path for path in paths if self.uploads[path].kind == "questions"]
            context.progress("Linking", 0, 1)
            planned = lifecycle.plan(
                self.books[first], banks, name=name, method=method, progress=context.progress
            )
            context.adopt(lifecycle.create(context.database, *planned, name))
            for path in (first, *banks):
                self.uploads[path].stored = True
        store = context.store
        for path in (path for path in paths if not self.uploads[path].stored):
            context.progress("Saving", 0, 1)
            with self._handling(path, store):
                self.uploads[path].counts = self._add(store, path, preview=False).counts
                self.uploads[path].stored = True
            if self.has_problem:
                return False
        for path in self.uploads:
            path.unlink()
        return True

    def _add(self, store: Store, path: Path, *, preview: bool) -> Outcome:
        said, progress = self.uploads[path].said, self.context.progress
        kind, group = said["kind"], said.get("class", "").strip()
        if kind == "book":
            return contents.add_book(store, self.books[path], preview=preview, progress=progress)
        if kind == "questions":
            return contents.add_questions(store, path, preview=preview, progress=progress)
        if kind == "topics":
            return contents.add_topics(store, path, preview=preview, progress=progress)
        if kind == "students":
            return classroom.add_students(store, path, group=group, preview=preview)
        return add_results(
            store, self.results[path], quiz=said.get("quiz", ""), group=group,
            bank=said.get("bank") or None, confirm_slots=bool(said.get("confirm-slots")),
            preview=preview, progress=progress,
        )  # fmt: skip

    @contextmanager
    def _handling(self, path: Path, store: Store | None = None) -> Iterator[None]:
        """An error that names an option becomes a question to the teacher."""
        upload = self.uploads[path]
        if store and upload.kind == "results":
            upload.choices = list(store.snapshot().live("bank"))
        try:
            yield
        except InputError as error:
            upload.problem = str(error).replace(f"{path.parent}{os.sep}", "")
            upload.asked = list(dict.fromkeys(re.findall(r" --([a-z-]+)", upload.problem)))
            if listing := re.search(r" --book: (.*)\.", upload.problem):
                upload.choices = [entry.partition(" (")[0] for entry in listing[1].split("; ")]
            if store and isinstance(error, UnconfirmedSlots):
                known = store.snapshot().exercises
                upload.slots = {slot: known[name].text for slot, name in error.proposal.items()}


def _options(said: Mapping[str, str]) -> ResultOptions:
    headers = (said.get(f"{name}-column", "") for name in ("student", "exercise", "score", "time"))
    try:
        most = float(said["max-points"].replace(",", ".")) if said.get("max-points") else None
    except ValueError:
        raise InputError("The maximum is no number. Give it with --max-points.") from None
    student, exercise, score, time = headers
    return ResultOptions(
        student, exercise, score, time, cast(DateOrder, said.get("dates", "")), most
    )
