"""Options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option


class RowFormat(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


Format = Annotated[
    RowFormat | None,
    Option("--format", metavar="table|csv|json", help="Default: by -o's ending, else table."),
]
OutputFile = Annotated[
    Path | None, Option("--output", "-o", metavar="FILE", help="Write here instead of to stdout.")
]
Level = Annotated[
    int | None, Option(min=1, max=6, metavar="N", help="The heading level that makes a section.")
]
BookName = Annotated[
    str | None, Option("--book", metavar="NAME", help="Which book, where there are several.")
]
Model = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="A sentence-transformers model, by hub name or folder. Default: by the language.",
    ),
]
Language = Annotated[
    str | None,
    Option(metavar="CODE", help="The book's language, such as en, sv or de. Default: detect it."),
]
