"""Links and coverage, laid out for people."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields
from itertools import zip_longest
from textwrap import wrap

from rich.cells import cell_len, set_cell_size

from reread.cli.output import Output, records
from reread.cli.tables import clipped, one_line, table_text
from reread.cli.terminal import counted, printable
from reread.content import Book, Exercise, Passage
from reread.content.labels import section_labels
from reread.formats.io.saving import Record
from reread.linking import Coverage, Link, coverage
from reread.linking.links import COLUMNS
from reread.linking.sentences import sentences

_QUOTE = " " * 8 + "│ "
_PROSE_LINES, _MOST_LINES = 4, 10
_WORTH_QUOTING = 0.2  # the confidence from which a runner-up's text is shown
_LONG_SHOT = 0.2
_SAMPLE_QUESTIONS = 3


def show_links(out: Output, book: Book, exercises: Sequence[Exercise], links: list[Link]) -> None:
    show_rows(out, links, lambda width: blocks(book, exercises, links, width))


def show_sample(out: Output, book: Book, exercises: Sequence[Exercise], links: list[Link]) -> None:
    """Show one screen of questions from all over the sample. CSV and JSON hold every row."""
    few = {exercise.id for exercise in exercises[:: len(exercises) // _SAMPLE_QUESTIONS]}
    shown = [link for link in links if link.exercise in few and link.rank == 1]
    rest = f"\nThese are {len(few)} of {len(exercises)}. Add --format csv to see them all.\n"
    show_rows(out, links, lambda width: blocks(book, exercises, shown, width, _MOST_LINES) + rest)


def show_rows(out: Output, links: list[Link], table: Callable[[int], str]) -> None:
    paged = any(link.page for link in links)
    columns = [column for column in COLUMNS if paged or column != "page"]
    out.rows(columns, records(links, columns), table)


def show_coverage(out: Output, book: Book, links: list[Link], few: int) -> None:
    labels = section_labels(own for own in book.sections if not own.is_introduction)
    thin = [row for row in coverage(book, links) if row.section in labels and row.questions <= few]

    def table(width: int) -> str:
        rows: list[Record] = [
            {"section": labels[row.section], "questions": row.questions, "unsure": row.unsure}
            for row in thin
        ]
        listed = table_text(["section", "questions", "unsure"], rows, width) + "\n" if rows else ""
        return f"{listed}Sections with at most {few}: {len(thin)} of {len(labels)}.\n"

    columns = [field.name for field in fields(Coverage)]
    out.rows(columns, records(thin, columns), table)


def summary(links: list[Link]) -> str:
    counts = Counter(link.status for link in links if link.rank == 1)
    return (
        f"{counted(counts.total(), 'question')}: {counts['linked']:,} linked, "
        f"{counts['unsure']:,} unsure, {counts['not-in-book']:,} not in the book."
    )


def blocks(
    book: Book,
    exercises: Sequence[Exercise],
    links: list[Link],
    width: int,
    prose_lines: int = _PROSE_LINES,
) -> str:
    """Return a block for each question: its text, its sections, and what the likely ones say."""
    labels = section_labels(book.sections)
    texts = {exercise.id: exercise.text for exercise in exercises}
    passages = {passage.id: passage for passage in book.passages}
    room = width - len(_QUOTE)
    lines = []
    for link in links:
        if link.rank == 1:
            flag = "" if link.status == "linked" else f"[{link.status}] "
            lines += ["", *_wrapped(f"{link.exercise} {flag}{texts[link.exercise]}", width, 2)]
        page = f" (page {link.page})" if link.page else ""
        label = _hedge(link) + labels[link.section]
        lines.append(f"{link.confidence:6.0%}  {clipped(label, room - len(page))}{page}")
        if link.rank == 1 or link.confidence >= _WORTH_QUOTING:
            lines += [_QUOTE + line for line in _quoted(link, passages, room, prose_lines)]
    return "\n".join(lines[1:]) + "\n"


def _hedge(link: Link) -> str:
    """Return the words before a doubtful first link. A long shot is not called probable."""
    if link.rank > 1 or link.status == "not-in-book" or not link.is_doubtful:
        return ""
    return "perhaps in " if link.confidence < _LONG_SHOT else "probably in "


def _quoted(link: Link, passages: Mapping[str, Passage], width: int, prose_lines: int) -> list[str]:
    """Return the sentence that answers, or else the best passage in its own form."""
    passage = passages[link.passage_id]
    if link.sentence or passage.kind not in ("table", "code", "list"):
        return _wrapped(link.sentence or passage.text, width, prose_lines)
    lines = passage.text.splitlines()
    if passage.kind == "list":
        lines = [line for item in lines for line in _wrapped(item, width, prose_lines)]
    if passage.kind == "table":
        lines = _aligned(lines)
    elif link.excerpt_ids[0] != passage.id:
        lead_in = passages[link.excerpt_ids[link.excerpt_ids.index(passage.id) - 1]]
        lines = [*_wrapped(sentences(lead_in)[-1], width, prose_lines), *lines]
    shown = [_cut(printable(line.expandtabs(4)), width) for line in lines[:_MOST_LINES]]
    return shown + ["…"] * (len(lines) > _MOST_LINES)


def _aligned(rows: list[str]) -> list[str]:
    cells = [row.split(" | ") for row in rows]
    widths = [max(map(cell_len, column)) for column in zip_longest(*cells, fillvalue="")]
    return ["  ".join(map(set_cell_size, row, widths)).rstrip() for row in cells]


def _cut(line: str, width: int) -> str:
    return line if cell_len(line) <= width else set_cell_size(line, width - 1) + "…"


def _wrapped(text: str, width: int, most: int) -> list[str]:
    """Wrap a text on at most `most` lines, and clip the last."""
    line = one_line(text[: 4 * width * most])
    lines = wrap(line, width if cell_len(line) <= len(line) else width // 2)
    if len(lines) > most:
        lines[most - 1 :] = [clipped(" ".join(lines[most - 1 :]), width)]
    return lines
