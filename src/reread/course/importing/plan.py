"""The second step of an import: work out what its files would change, and what must be asked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar, cast

from reread import formats
from reread.content import Bank, Book, Results, Student, Topic
from reread.course.importing import files
from reread.course.importing.contents import plan_bank, plan_book, plan_topics
from reread.course.importing.files import KINDS, Content, ImportFile, Kind
from reread.course.importing.results import plan_results
from reread.course.importing.stage import Change, Stage
from reread.course.importing.students import plan_class_list
from reread.course.open_questions import OpenQuestion
from reread.course.outcome import Outcome
from reread.errors import InputError
from reread.messages import Message
from reread.progress import Progress, silent
from reread.store import Snapshot, Store, decisions
from reread.store.decisions import Decision

T = TypeVar("T")


@dataclass
class FilePlan:
    """One file: what it holds, and what it would change or why it can't be planned yet."""

    file: ImportFile
    kind: Kind | None = None
    content: Content | None = None
    outcome: Outcome | None = None
    change: Change | None = None
    error: InputError | None = None
    joined: bool = False
    """It is read together with Moodle's other report, whose plan has its answers."""

    @property
    def question(self) -> OpenQuestion | None:
        """What to ask, if an answer can settle the `error`."""
        return OpenQuestion.behind(self.error) if self.error else None


@dataclass
class Plan:
    """What some files would do to a course, in the order in which they were given."""

    files: list[FilePlan]
    base: Snapshot
    stage: Stage

    @property
    def in_order(self) -> list[FilePlan]:
        """The files in the order in which they are planned and stored."""
        unknown = [file for file in self.files if file.kind is None]
        return unknown + [file for kind in KINDS for file in self.files if file.kind == kind]

    @property
    def stopped(self) -> FilePlan | None:
        """The first file that has a fault or an open question. While one has, none is stored."""
        return next((file for file in self.in_order if file.error), None)

    @property
    def outcomes(self) -> list[Outcome]:
        """What each file does. Raises the first fault or open question, if there is one."""
        if self.stopped and self.stopped.error:
            raise self.stopped.error
        return [file.outcome for file in self.files if file.outcome and not file.joined]


def read_files(
    store: Store, given: Sequence[ImportFile], progress: Progress = silent
) -> list[FilePlan]:
    """Read each file. This is slow, so it is done before the course is locked."""
    read = [FilePlan(file) for file in given]
    for done, file in enumerate(read):
        progress(Message("Reading the files"), done, len(read))
        file.content = _attempt(store, file, partial(_read, file))
    _join_moodle_reports(read)
    return read


def make_plan(store: Store, base: Snapshot, read: Sequence[FilePlan]) -> Plan:
    """Plan each file against the course as the files before it would leave it."""
    plan = Plan(list(read), base, Stage(store, base))
    for file in plan.in_order:
        if file.error or file.joined:
            continue
        file.change = _attempt(store, file, partial(_plan_file, plan.stage, file))
        if file.change:
            file.outcome = file.change.outcome
            file.change.decisions += _new_answers(store, file.file)
            plan.stage.apply(file.change)
    return plan


def _read(file: FilePlan) -> Content:
    file.kind, path = files.kind_of(file.file), file.file.path
    file.outcome = Outcome(path.name if path else file.file.name or file.kind)
    if path is None:
        return cast(Content, file.file.source)
    match file.kind:
        case "book":
            return files.read_book(file.file)
        case "questions":
            return formats.read_questions(path)
        case "topics":
            return formats.read_topics(path)
        case "students":
            roster = formats.read_students(path)
            file.outcome.skipped += roster.skipped
            return roster.students
        case "results":
            return files.read_results(file.file)


def _plan_file(stage: Stage, file: FilePlan) -> Change:
    assert file.kind and file.outcome
    options = file.file.options
    match file.kind:
        case "book":
            return plan_book(stage, cast(Book, file.content), options)
        case "questions":
            return plan_bank(stage, cast(Bank, file.content), file.file.path, options)
        case "topics":
            return plan_topics(stage, cast(Sequence[Topic], file.content), file.outcome.name)
        case "students":
            outcome = Outcome(file.outcome.name, skipped=file.outcome.skipped)
            return plan_class_list(stage, cast(Sequence[Student], file.content), options, outcome)
        case "results":
            return plan_results(stage, cast(Results, file.content), options)


def _attempt(store: Store, file: FilePlan, step: Callable[[], T]) -> T | None:
    """Run a step, or keep its error. What was answered about the same file is not asked again."""
    while True:
        try:
            return step()
        except InputError as error:
            earlier = _earlier_answers(store, file.file, OpenQuestion.behind(error))
            if not earlier:
                file.error = error
                return None
            file.file = replace(file.file, options=file.file.options.answered(earlier))


def _earlier_answers(
    store: Store, file: ImportFile, question: OpenQuestion | None
) -> dict[str, str]:
    """They hold unless the teacher now says something else about the file."""
    if question is None or not (digest := file.digest()):
        return {}
    earlier, given = decisions.about(store, digest), file.options.given()
    if any(earlier.get(option, value) != value for option, value in given.items()):
        return {}
    return {name: earlier[name] for name in question.options if name in earlier.keys() - given}


def _new_answers(store: Store, file: ImportFile) -> list[Decision]:
    given = file.options.given()
    if not given or not (digest := file.digest()):
        return []
    return [Decision(digest, option, value) for option, value in given.items()]


def _join_moodle_reports(read: Sequence[FilePlan]) -> None:
    """Read each grades report again with the responses report on the same attempts."""
    reports = [(file, file.content) for file in read if isinstance(file.content, Results)]
    reports.sort(key=lambda report: report[1].slots)  # one that names its questions serves best
    for grades, slots in reports:
        for other, named in reports if slots.slots else ():
            if other is grades or other.joined or grades.joined or other.content is not named:
                continue
            if whole := files.read_together(grades.file, slots, other.file, named):
                grades.content, other.joined = whole, True
                break
