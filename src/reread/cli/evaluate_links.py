"""`reread evaluate links`: accuracy against known sections."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from reread.cli import options
from reread.cli.terminal import ProgressBar


def links(
    paths: Annotated[
        list[Path],
        Argument(
            help="BOOK [QUESTIONS [LABELS]]; or folders that each hold files named book, "
            "questions and answers."
        ),
    ],
    labels: Annotated[
        Path | None,
        Option(
            "--labels",
            "--answers",
            metavar="FILE",
            help="A table of id, section and optionally kind. Default: each question's section.",
        ),
    ] = None,
    method: Annotated[
        list[str] | None, Option(metavar="NAME", help="A method to measure. Repeat it for several.")
    ] = None,
    misses: Annotated[
        bool, Option("--misses", help="List the questions not found in the top three instead.")
    ] = False,
    model: options.Model = None,
    language: options.Language = None,
    level: options.Level = None,
    book: options.BookName = None,
    form: options.Format = None,
    output: options.OutputFile = None,
) -> None:
    """Recall@1, Recall@3 and MRR with 95% intervals, by book and kind of exercise."""
    from reread.cli import accuracy_views
    from reread.cli.output import Output
    from reread.evaluation.links import judge, read_labelled
    from reread.linking import Linker

    out = Output(form, output, [*paths, labels])
    runs = []
    with ProgressBar() as progress:
        for labelled in read_labelled(paths, labels, level=level, book=book):
            for name in method or ["default"]:
                linker = Linker(
                    labelled.book, method=name, model=model, language=language, progress=progress
                )
                runs.append(accuracy_views.Run(labelled, name, judge(labelled, linker)))
    (accuracy_views.show_misses if misses else accuracy_views.show_accuracy)(out, runs)
