"""`reread inspect`: what was read from a file, and what was skipped."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from reread.cli import options

if TYPE_CHECKING:
    from reread.content import Place
    from reread.formats import Inspection
    from reread.formats.saving import Record


def inspect(
    file: Annotated[Path, Argument(help="A book or a question bank.")],
    level: options.Level = None,
    book: options.BookName = None,
    form: options.Format = None,
    output: options.OutputFile = None,
) -> None:
    """Show what was read from a file, and what was skipped."""
    from reread import formats
    from reread.cli.output import Output
    from reread.cli.tables import table_text
    from reread.formats.saving import json_text

    out = Output(form, output, [file])
    found = formats.inspect(file, level=level, book=book)
    contents = _contents(found)
    columns = list(contents[0]) if contents else []
    skipped: list[Record] = [
        {"what": item.what, "why": item.why, "where": _where(item.place)} for item in found.skipped
    ]
    if out.format == "json":
        summary = {"format": found.format, **found.counts}
        out.write(json_text(summary | {"skipped": skipped, "contents": contents}))
        return

    def table(width: int) -> str:
        counts = ", ".join(f"{name} {count:,}" for name, count in found.counts.items())
        left_out = table_text(["what", "why", "where"], skipped, width)
        parts = [
            table_text(columns, contents, width),
            f"Skipped:\n{left_out}" if skipped else "Nothing was skipped.\n",
            f"{found.format}: {counts}\n",
        ]
        return "\n".join(parts)

    out.rows(columns, contents, table)


def _contents(found: "Inspection") -> list["Record"]:
    from reread.content import Book

    if isinstance(found.content, Book):
        return [
            {"section": section.id, "title": section.title, "passages": len(section.passages)}
            for section in found.content.sections
        ]
    return [
        {"id": e.id, "kind": e.kind, "question": e.text, "answer": " | ".join(e.answers)}
        for e in found.content
    ]


def _where(place: "Place") -> str:
    parts = [place.file, place.line and f"line {place.line}", place.page and f"page {place.page}"]
    return ", ".join(str(part) for part in parts if part)
