"""Commands that make and change a course."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from reread.cli import options
from reread.cli.commands import corrections, course_add, export, repair, roster
from reread.cli.course_options import CourseName, LinkMethod, Preview, Target, opened, tell
from reread.cli.terminal import ProgressBar, counted, say

commands = typer.Typer()


@commands.command()
def init(
    target: Target,
    book_path: Annotated[Path, Argument(metavar="BOOK", help="The textbook: a file or a folder.")],
    questions: Annotated[list[Path] | None, Argument(help="Question banks.")] = None,
    name: Annotated[
        str | None, Option("--course", metavar="NAME", help="Default: the book's title.")
    ] = None,
    chapters: options.Chapters = None,
    method: LinkMethod = None,
    model: options.Model = None,
    language: options.Language = None,
    level: options.Level = None,
    book: options.BookName = None,
    preview: Preview = False,
) -> None:
    """Start a course from a book and its questions."""
    from reread import formats
    from reread.course import lifecycle
    from reread.course.importing.starting import preparing

    if not preview:
        lifecycle.check_free(target, name)
    textbook = formats.read_book(book_path, level=level, book=book)
    with (
        ProgressBar() as progress,
        preparing(
            target,
            textbook,
            questions or (),
            name=name,
            chapters=chapters or "",
            method=method,
            model=model,
            language=language,
            progress=progress,
        ) as start,
    ):
        if not preview:
            start.store(target, name).database.close()
    tell(start.first.outcome, preview)
    if not preview:
        say("Next, add a quiz's results: reread add COURSE results FILE")


commands.command()(course_add.add)
commands.command()(export.export)


@commands.command()
def status(
    target: Target,
    course: CourseName = None,
    form: options.Format = None,
    output: options.OutputFile = None,
) -> None:
    """Show what a course holds, list its imports, and name what may be stored twice."""
    from reread.cli.output import Output

    out = Output(form, output, [Path(target)])
    with opened(target, course) as found:
        now = found.content
        counts = [
            counted(len(now.live("book")), "book"),
            counted(len(now.live("section")), "section"),
            counted(len(now.live("exercise")), "question"),
            counted(len(found.students()), "student"),
        ]
        say(f"{now.name}: {', '.join(counts)}.")
        columns, rows = found.table("imports")
        out.rows(columns, list(rows))
        repair.name_suspects(found)


@commands.command()
def undo(
    target: Target,
    number: Annotated[
        int | None, Argument(help="The import's number, from `reread status`. Default: the last.")
    ] = None,
    course: CourseName = None,
) -> None:
    """Undo an import."""
    with opened(target, course) as found, ProgressBar() as progress:
        undone = found.undo(number, progress=progress)
    say(f"Undid import {undone.number}: {undone.kind}, {undone.name}.")
    for note in undone.notes:
        say(note)


class Removable(StrEnum):
    books = "books"
    sections = "sections"
    questions = "questions"
    topics = "topics"


@commands.command()
def remove(
    target: Target,
    what: Removable,
    ids: Annotated[list[str], Argument(metavar="ID...", help="Their ids; for books, titles.")],
    course: CourseName = None,
    preview: Preview = False,
) -> None:
    """Take books, sections, questions or topics out of a course."""
    with opened(target, course) as found:
        tell(found.remove(what.value, ids, preview=preview), preview)


@commands.command()
def relink(
    target: Target,
    method: LinkMethod = None,
    model: options.Model = None,
    language: options.Language = None,
    course: CourseName = None,
    preview: Preview = False,
) -> None:
    """Compute a course's links, concepts and student model afresh. Corrections stay."""
    with opened(target, course) as found, ProgressBar() as progress:
        outcome = found.relink(
            method=method, model=model, language=language, preview=preview, progress=progress
        )
    tell(outcome, preview)


@commands.command()
def taught(
    target: Target,
    last: Annotated[
        str | None, Argument(metavar="PART", help="The last chapter or section taught: 5, or 5.2.")
    ] = None,
    everything: Annotated[bool, Option("--all", help="The whole book has been taught.")] = False,
    course: CourseName = None,
) -> None:
    """Say or show how far the course has come in its book. No advice points past that."""
    with opened(target, course) as found, ProgressBar() as progress:
        if last or everything:
            found.set_taught(None if everything else last, progress=progress)
        snapshot = found.content
    section = snapshot.sections.get(snapshot.ids.get(snapshot.settings.taught, ""))
    say(
        f"Taught up to and including {section.label}."
        if section
        else "The whole book counts as taught."
    )


@commands.command()
def copy(
    target: Target,
    new: Annotated[str, Argument(metavar="NEW", help="A new file, or a PostgreSQL URL.")],
    name: Annotated[str | None, Option("--name", help="The copy's name.")] = None,
    course: CourseName = None,
) -> None:
    """Copy a course for next year or a colleague: with its corrections, without its students."""
    with opened(target, course) as found, found.copy(new, name) as copied:
        say(f"Copied {found.content.name} to {copied.store.database.name}, without students.")


commands.command()(corrections.release)
commands.add_typer(corrections.commands, name="correct")
commands.add_typer(repair.commands, name="repair")
commands.add_typer(roster.commands, name="students")
