"""Start a course from files. The terminal, the dashboard, Python and HTTP all come through here."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from reread.content import Bank, Book
from reread.course import lifecycle
from reread.course.arguments import File, file_name
from reread.course.content.contents import note_links
from reread.course.derive.rebuild import derive
from reread.course.import_options import ImportOptions
from reread.course.importing.commit import KindAndChange, commit, entries_of, link
from reread.course.importing.files import ImportFile
from reread.course.importing.plan import Plan, make_plan, read_files
from reread.course.importing.stage import Change
from reread.course.outcome import Outcome
from reread.progress import Progress, silent
from reread.store import Database, Snapshot, Store, Target, open_database
from reread.store.draft import Draft

_FIRST_KINDS = ("book", "questions")


@dataclass(frozen=True)
class Start:
    """A linked plan for a new course. Its books and banks are one import, the `first`."""

    plan: Plan
    whole: Draft
    first: Change

    @classmethod
    def linked(cls, plan: Plan, whole: Draft, progress: Progress = silent) -> "Start":
        """Link a plan in `whole`, which is the course's `lifecycle.first_draft`."""
        outcome = Outcome(whole.base.name, changes=True)
        first = Change(outcome, Draft(whole.base))
        for kind, change in entries_of(plan):
            if kind in _FIRST_KINDS:
                first.draft.parts |= change.draft.parts
                first.draft.files |= change.draft.files
                first.decisions += change.decisions
                outcome.counts += change.outcome.counts
                outcome.skipped += change.outcome.skipped
                outcome.notes += change.outcome.notes
        link(plan, whole, progress)
        if not whole.parts:
            derive(whole, whole.base)
        note_links(whole.snapshot(), first.draft, outcome)
        return cls(plan, whole, first)

    def store(
        self, target: Target | Database, name: str | None, progress: Progress = silent
    ) -> Store:
        """Store the course, whole or not at all. Only one with a `name` may join others."""
        entries: list[KindAndChange] = [("start", self.first)]
        entries += [entry for entry in entries_of(self.plan) if entry[0] not in _FIRST_KINDS]
        with lifecycle.new_course(target, name, self.whole.base.name) as store:
            commit(store, self.plan, self.whole, entries, progress)
        return store


def plan_course(
    database: Database, files: Sequence[ImportFile], progress: Progress = silent
) -> Plan:
    """Plan a course that the files would start. Nothing is linked or stored."""
    nowhere = Store(database, 0)  # no course has this key, so it has no students and no answers
    return make_plan(nowhere, Snapshot(""), read_files(nowhere, files, progress))


def title_of(plan: Plan) -> str | None:
    """The title of a plan's first book, or None if it has no book."""
    return next((file.content.title for file in plan.files if isinstance(file.content, Book)), None)


@contextmanager
def preparing(
    target: Target | Database,
    book: Book | File | None = None,
    banks: Sequence[Bank | File] = (),
    *,
    name: str | None = None,
    chapters: str = "",
    method: str | None = None,
    model: File | None = None,
    language: str | None = None,
    progress: Progress = silent,
) -> Iterator[Start]:
    """Plan and link a course from a book and its banks. The block may `store` it at `target`."""
    files = _as_files(book, banks, chapters)
    with _database_to_plan_in(target) as database:
        plan = plan_course(database, files, progress)
        plan.check()
        whole = lifecycle.first_draft(name or title_of(plan) or "Course", method, model, language)
        yield Start.linked(plan, whole, progress)


def _as_files(
    book: Book | File | None, banks: Sequence[Bank | File], chapters: str
) -> list[ImportFile]:
    """No bank of a new course replaces another's question, so nothing needs asking."""
    if book is not None and not isinstance(book, Book):
        file_name(book, "Records go to the course's put_sections.")
    for bank in banks:
        if not isinstance(bank, Bank):
            file_name(bank, "Records go to the course's put_questions.")
    options = ImportOptions(similar="new", chapters=chapters)
    books = [] if book is None else [ImportFile(book, "book")]
    return books + [ImportFile(bank, "questions", options) for bank in banks]


@contextmanager
def _database_to_plan_in(target: Target | Database) -> Iterator[Database]:
    """A plan that fails, or is only a preview, must leave nothing at the target."""
    if isinstance(target, Database):
        yield target
        return
    with (
        TemporaryDirectory(prefix="reread-plan-") as folder,
        closing(open_database(Path(folder, "empty"), create=True)) as database,
    ):
        yield database
