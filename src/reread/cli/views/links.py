"""Links and coverage, laid out for people."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import fields

from reread.cli.output import Output, records
from reread.cli.tables import clipped, table_text
from reread.cli.terminal import counted
from reread.content import Book, Exercise
from reread.formats.io.saving import Record
from reread.linking import Coverage, Link, coverage

_INDENT = " " * 8


def show_links(out: Output, book: Book, exercises: Sequence[Exercise], links: list[Link]) -> None:
    show_rows(out, links, lambda width: blocks(book, exercises, links, width))


def show_rows(out: Output, links: list[Link], table: Callable[[int], str]) -> None:
    paged = any(link.page for link in links)
    columns = [field.name for field in fields(Link) if paged or field.name != "page"]
    out.rows(columns, records(links, columns), table)


def show_coverage(out: Output, book: Book, links: list[Link], few: int) -> None:
    thin = [row for row in coverage(book, links) if row.questions <= few]
    labels = {section.id: section.label for section in book.sections}

    def table(width: int) -> str:
        rows: list[Record] = [
            {"section": labels[row.section], "questions": row.questions, "unsure": row.unsure}
            for row in thin
        ]
        listed = table_text(["section", "questions", "unsure"], rows, width) + "\n" if rows else ""
        return f"{listed}Sections with at most {few}: {len(thin)} of {len(book.sections)}.\n"

    columns = [field.name for field in fields(Coverage)]
    out.rows(columns, records(thin, columns), table)


def summary(links: list[Link]) -> str:
    counts = Counter(link.status for link in links if link.rank == 1)
    return (
        f"{counted(counts.total(), 'question')}: {counts['linked']:,} linked, "
        f"{counts['unsure']:,} unsure, {counts['not-in-book']:,} not in the book."
    )


def blocks(book: Book, exercises: Sequence[Exercise], links: list[Link], width: int) -> str:
    """A block for each question: its text, then each section with how its paragraph starts."""
    labels = {section.id: section.label for section in book.sections}
    texts = {exercise.id: exercise.text for exercise in exercises}
    lines = []
    for link in links:
        if link.rank == 1:
            flag = "" if link.status == "linked" else f"[{link.status}] "
            lines += ["", clipped(f"{link.exercise} {flag}{texts[link.exercise]}", width)]
        page = f" (page {link.page})" if link.page else ""
        label = clipped(labels[link.section], width - len(_INDENT) - len(page))
        lines.append(f"{link.confidence:6.0%}  {label}{page}")
        lines.append(_INDENT + "│ " + clipped(link.passage, width - len(_INDENT) - 2))
    return "\n".join(lines[1:]) + "\n"
