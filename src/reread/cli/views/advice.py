"""Advice, laid out for people."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from textwrap import wrap

from reread.cli.output import Output
from reread.cli.tables import clipped, one_line
from reread.cli.terminal import counted
from reread.recommend import Suggestion
from reread.reports.rows import advice_columns, advice_row

_INDENT = " " * 4


def show_advice(
    out: Output, items: Sequence[Suggestion], names: Mapping[str, str], passages: bool
) -> None:
    columns = advice_columns(items)
    rows = [
        advice_row(item)
        | {"text": _text(item), "question": item.question.id if item.question else ""}
        for item in items
    ]

    def table(width: int) -> str:
        blocks = []
        for student, own in groupby(items, lambda item: item.student):
            lines = [clipped(names.get(student, student), width)] if student else []
            lines += [line for item in own for line in _block(item, width, passages)]
            blocks.append("\n".join(lines) + "\n")
        return "\n".join(blocks)

    out.rows([*columns, "text", "question"] if passages else columns, rows, table)


def why_nothing(missed: str | None, section: str | None) -> str:
    if missed is not None:
        return f"Nothing to read for {missed}: it has no link to the book. See `reread correct`."
    if section is not None:
        return f"Nothing to read for {section}: its readings were removed. See `reread correct`."
    return "Nothing to reread: the answers so far show no gap that the book can help with."


def _text(item: Suggestion) -> str:
    return "\n\n".join(passage.text for passage in item.passages)


def _block(item: Suggestion, width: int, passages: bool) -> list[str]:
    facts = [f"page {item.page}"] if item.page else []
    facts += [counted(item.minutes, "minute")] if item.minutes else []
    tail = f" ({', '.join(facts)})" if facts else ""
    lines = [f"{item.rank:2}. {clipped(item.label, width - len(_INDENT) - len(tail))}{tail}"]
    lines += paragraph(" ".join(item.reasons), width, _INDENT)
    if more := item.outside:
        facts = [f"Read “{more.part}”" if more.part else "", more.source, more.licence]
        facts += [f"relevance {more.relevance:.2f}", "not approved" * (more.status != "approved")]
        lines += paragraph(" · ".join(filter(None, facts)), width)
        lines += [f"{_INDENT}│ {clipped(more.summary, width - len(_INDENT) - 2)}"]
    lines += [_INDENT + clipped(item.url, 2000)] if item.url else []
    quoted = [(f"{_INDENT}│ ", p.text) for p in item.passages[: None if passages else 1]]
    if item.question:
        quoted.append((_INDENT, f"Then try {item.question.id}: {item.question.text}"))
    for indent, text in quoted:
        short = [indent + clipped(text, width - len(indent))]
        lines += paragraph(text, width, indent) if passages else short
    return lines


def paragraph(text: str, width: int, indent: str = _INDENT) -> list[str]:
    return wrap(one_line(text), width, initial_indent=indent, subsequent_indent=indent)
