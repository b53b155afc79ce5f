"""Books and questions from a developer's own dicts, under the developer's own ids."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from reread import limits
from reread.content import Bank, Book, Chapter, Passage, Place, Section, Skipped
from reread.errors import InputError
from reread.formats.banks.questions import QuestionRow, build_bank
from reread.formats.io.ids import Ids
from reread.formats.markup.tex import tidy
from reread.formats.tables.columns import QUESTION_COLUMNS
from reread.messages import Message

Record = Mapping[str, Any] | str

_BOOK = Message("The book")


def book_from_records(
    records: Iterable[Record], *, title: str = "Book", language: str = ""
) -> Book:
    """A book with a section for each record.

    A record has `text` or `passages` (strings, or dicts of `id` and `text`), and may have `id`,
    `title`, `number` and `chapter` (a title, or a dict of `id`, `title` and `number`).
    """
    rows = _dicts(records, "text", Message("Sections"))
    limits.SECTIONS.check(len(rows), _BOOK)
    names = [
        Message("Section record {number}", number=position) for position in range(1, len(rows) + 1)
    ]
    parts = [_paragraphs(row, name) for row, name in zip(rows, names, strict=True)]
    limits.PASSAGES.check(sum(map(len, parts)), _BOOK)
    section_ids = _reserve(
        (_field(r, "id", n) for r, n in zip(rows, names, strict=True)), Message("section")
    )
    passage_ids = _reserve((given for part in parts for given, _ in part), Message("passage"))
    sections, skipped = [], []
    for position, (row, name, part) in enumerate(zip(rows, names, parts, strict=True), 1):
        place, number = Place(line=position), _field(row, "number", name)
        key = _field(row, "id", name) or section_ids.claim(number or str(position))
        passages = tuple(
            Passage(given or passage_ids.for_content("p", text), text, place=place)
            for given, text in part
        )
        if passages:
            heading = _field(row, "title", name)
            sections.append(Section(key, heading, passages, number, _chapter(row, name), place))
        else:
            what = Message("section {id}", id=key)
            skipped.append(Skipped(what, Message("it has no text"), place))
    if not sections:
        raise InputError(Message("The book has no text. Give at least one record with 'text'."))
    return Book(title, tuple(sections), language, skipped=tuple(skipped))


def questions_from_records(records: Iterable[Record]) -> Bank:
    """A bank from strings, or from dicts with the columns of a question file as their keys."""
    entries = []
    where = Message("The questions")
    for position, row in enumerate(_dicts(records, "question", where), 1):
        name = Message("Question record {number}", number=position)
        cells = list(row.values())
        columns = _question_columns(tuple(map(str, row)))
        if "question" not in columns:
            raise InputError(
                Message(
                    "{record} has no 'question'. Its keys are {keys}; add that one.",
                    record=name,
                    keys=list(row),
                )
            )
        values: dict[str, list[str]] = {}
        for column, positions in columns.items():
            for cell in (cells[i] for i in positions):
                listed = column in ("choices", "answer", "distractor") and _is_list(cell)
                values.setdefault(
                    "choice" if listed and column == "choices" else column, []
                ).extend(_string(item, name, column) for item in (cell if listed else [cell]))
        entries.append(QuestionRow(values, Place(line=position)))
    return build_bank(entries, "questions", where, "record")


@lru_cache(maxsize=64)
def _question_columns(keys: tuple[str, ...]) -> dict[str, list[int]]:
    return QUESTION_COLUMNS.locate(list(keys))


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def _dicts(records: Iterable[Record], key: str, what: str) -> list[Mapping[str, Any]]:
    """The records as dicts, a bare string standing for the value of `key`."""
    if not _is_list(records):
        raise InputError(
            Message(
                "{what} must be a list of dicts or strings, not {type}.",
                what=what,
                type=type(records).__name__,
            )
        )
    rows = [{key: record} if isinstance(record, str) else record for record in records]
    for position, row in enumerate(rows, 1):
        if not isinstance(row, Mapping):
            raise InputError(
                Message(
                    "{what}: record {number} must be a dict or a string, not {type}.",
                    what=what,
                    number=position,
                    type=type(row).__name__,
                )
            )
    return rows


def _string(value: object, name: str, key: str) -> str:
    if isinstance(value, Iterable) and not isinstance(value, str):
        raise InputError(
            Message(
                "{record}: {key!r} must be a string or a number, not {type}.",
                record=name,
                key=key,
                type=type(value).__name__,
            )
        )
    return "" if value is None or value != value else str(value)  # NaN is pandas' empty cell


def _field(row: Mapping[str, Any], key: str, name: str) -> str:
    return _string(row.get(key), name, key)


def _paragraphs(row: Mapping[str, Any], name: str) -> list[tuple[str, str]]:
    """The id (or "") and the text of each passage."""
    if "text" not in row and "passages" not in row:
        raise InputError(
            Message(
                "{record} has no 'text' or 'passages'. Its keys are {keys}; add one.",
                record=name,
                keys=list(row),
            )
        )
    found = [("", text) for text in re.split(r"\n\s*\n", _field(row, "text", name))]
    if row.get("passages") is not None:
        if any(text.strip() for _, text in found):
            raise InputError(
                Message("{record} has both 'text' and 'passages'. Give only one.", record=name)
            )
        parts = _dicts(row["passages"], "text", Message.joined([name, "'passages'"], ": "))
        if any("text" not in part for part in parts):
            raise InputError(
                Message("{record} has a passage with no 'text'. Add that key.", record=name)
            )
        found = [(_field(part, "id", name), _field(part, "text", name)) for part in parts]
    limits.PASSAGE_LENGTH.check(max((len(text) for _, text in found), default=0), name)
    return [(given, clean) for given, text in found if (clean := tidy(text))]


def _chapter(row: Mapping[str, Any], name: str) -> Chapter | None:
    given = row.get("chapter")
    fields = given if isinstance(given, Mapping) else {"title": given}
    where = Message("{record}'s chapter", record=name)
    key, title, number = (_field(fields, k, where) for k in ("id", "title", "number"))
    return Chapter(key or number or title, title, number) if key or number or title else None


def _reserve(given: Iterable[str], what: str) -> Ids:
    ids = Ids()
    for name in filter(None, given):
        if ids.claim(name) != name:
            raise InputError(
                Message(
                    "The book has a duplicate {part} id, {id!r}. Give each its own.",
                    part=what,
                    id=name,
                )
            )
    return ids
