"""`reread link`: the main job."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from reread.cli import options
from reread.cli.terminal import ProgressBar, counted, say
from reread.errors import InputError


def link(
    book_path: Annotated[
        Path | None, Argument(metavar="BOOK", help="The textbook: a file or a folder.")
    ] = None,
    questions: Annotated[
        list[Path] | None, Argument(help="Question banks. Default: the book's own exercises.")
    ] = None,
    top: Annotated[int, Option(min=1, metavar="N", help="Sections for each question.")] = 3,
    coverage: Annotated[
        bool, Option("--coverage", help="List the sections with no or few questions instead.")
    ] = False,
    few: Annotated[
        int, Option(min=0, metavar="N", help="With --coverage: the most that count as few.")
    ] = 2,
    method: Annotated[
        str, Option(metavar="NAME", help="default, lexical (needs no model) or published.")
    ] = "default",
    model: options.Model = None,
    language: options.Language = None,
    level: options.Level = None,
    book: options.BookName = None,
    sample: Annotated[
        bool, Option("--sample", help="Use the sample book and questions that come with Reread.")
    ] = False,
    form: options.Format = None,
    output: options.OutputFile = None,
) -> None:
    """Link each question to the sections and paragraphs that teach it."""
    from reread import formats, linking
    from reread.cli import link_views
    from reread.cli.output import Output
    from reread.sample import BOOK, QUESTIONS

    if sample == bool(book_path):
        raise InputError("Give a book and its questions, or --sample: reread link BOOK QUESTIONS")
    book_path, questions = (book_path, questions or []) if book_path else (BOOK, [QUESTIONS])
    out = Output(form, output, [book_path, *questions])
    textbook = formats.read_book(book_path, level=level, book=book)
    banks = [formats.read_questions(path) for path in questions]
    for path, bank in zip(questions, banks, strict=True):
        if bank.skipped:
            say(f"Skipped {counted(len(bank.skipped), 'item')} in {path}: see `reread inspect`.")
    exercises = formats.pooled(banks) if banks else textbook.exercises
    if not exercises:
        raise InputError(
            f"There are no questions in {', '.join(map(str, questions or [book_path]))}. "
            "Give a file of questions after the book."
        )
    with ProgressBar() as progress:
        linker = linking.Linker(
            textbook, method=method, model=model, language=language, progress=progress
        )
        links = linker.link(exercises, top=top)
    if coverage:
        link_views.show_coverage(out, textbook, links, few)
    else:
        link_views.show_links(out, textbook, exercises, links)
    say(link_views.summary(links))
