"""`reread add`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from reread.cli import options
from reread.cli.course_options import BankName, CourseName, Group, Preview, Target, opened, tell
from reread.cli.terminal import ProgressBar
from reread.errors import InputError


class Kind(StrEnum):
    book = "book"
    questions = "questions"
    results = "results"
    topics = "topics"
    students = "students"
    library = "library"


class DateOrder(StrEnum):
    dmy = "dmy"
    mdy = "mdy"


Header = Annotated[str, Option(metavar="HEADER", help="For results: this column's header.")]


def add(
    target: Target,
    what: Kind,
    paths: Annotated[list[Path], Argument(metavar="PATH...", help="Each is its own import.")],
    quiz: Annotated[
        str, Option(metavar="NAME", help="A new name is a retake; a known one corrects its marks.")
    ] = "",
    group: Group = None,
    bank: BankName = None,
    confirm_slots: Annotated[
        bool, Option("--confirm-slots", help="Numbered columns follow the bank's order.")
    ] = False,
    student_column: Header = "",
    exercise_column: Header = "",
    score_column: Header = "",
    time_column: Header = "",
    dates: Annotated[DateOrder | None, Option(help="Whether day or month comes first.")] = None,
    most_points: Annotated[
        float | None,
        Option("--max-points", metavar="N", help="For questions that state no maximum."),
    ] = None,
    replaces: Annotated[
        str | None, Option(metavar="TITLE", help="The book that this is a new edition of.")
    ] = None,
    level: options.Level = None,
    book: options.BookName = None,
    course: CourseName = None,
    preview: Preview = False,
) -> None:
    """Add a book or a new edition, questions, results, topics, a class list or a library."""
    from reread import formats
    from reread.course.importing.results import add_results, read_files
    from reread.formats.results.options import ResultOptions

    if what == Kind.topics and len(paths) > 1:
        raise InputError("A course has one tree of topics. Give one file.")
    if what == Kind.library and len(paths) > 1:
        raise InputError("A course has one library. Put every source in it: `reread library add`.")
    with opened(target, course) as found:
        if what == Kind.results:
            columns = ResultOptions(
                student_column, exercise_column, score_column, time_column,
                dates.value if dates else "", most_points,
            )  # fmt: skip
            files = read_files(paths, columns)
            while files:
                with ProgressBar() as progress:
                    outcome = add_results(
                        found.store, files.pop(0), quiz=quiz, group=group or "", bank=bank,
                        confirm_slots=confirm_slots, preview=preview, progress=progress,
                    )  # fmt: skip
                tell(outcome, preview)
            return
        for path in paths:
            with ProgressBar() as progress:
                if what == Kind.book:
                    read = formats.read_book(path, level=level, book=book)
                    outcome = found.add_book(
                        read, replaces=replaces, preview=preview, progress=progress
                    )
                elif what == Kind.questions:
                    outcome = found.add_questions(path, preview=preview, progress=progress)
                elif what == Kind.topics:
                    outcome = found.add_topics(path, preview=preview, progress=progress)
                elif what == Kind.library:
                    outcome = found.add_library(path, preview=preview, progress=progress)
                else:
                    outcome = found.add_students(path, group=group or "", preview=preview)
            tell(outcome, preview)
