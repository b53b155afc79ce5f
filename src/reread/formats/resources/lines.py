"""JSON Lines: an article or a lesson on each line."""

import json
import re
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any

from reread import limits
from reread.content import Place, Resource, Skipped
from reread.errors import InputError
from reread.formats.io.ids import Ids
from reread.formats.io.source import Source
from reread.formats.resources.streamed import StreamedFile
from reread.formats.tables.grade_names import parse_grades
from reread.messages import Message

LINE = limits.Limit(
    20_000_000, Message("bytes on one line"), Message("Put each object on a line of its own.")
)

_SAVED_BY_HAND = 5_000_000
_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")
_TEXTS = ("id", "title", "summary", "url", "source", "licence", "language", "region", "group")


def read_lines(
    path: str | PathLike[str] | StreamedFile, *, whole: bool = True, graded: bool = True
) -> Iterator[Resource | Skipped]:
    """Stream a file, which may be compressed. A broken line is skipped, and the rest is read.

    An item with no id gets its title as one. Ids are unique in the file. Unless items must
    be `whole`, a title or a text alone will do. Grades are read only if they are `graded`.
    """
    file = path if isinstance(path, StreamedFile) else StreamedFile(Path(path))
    ids = Ids()
    for number, line in enumerate(_lines(file), 1):
        if not line.strip():
            continue
        try:
            yield _resource(json.loads(line), ids, whole, graded)
        except (ValueError, RecursionError, InputError) as error:
            yield Skipped(
                Message("line {number}", number=number),
                _reason(error),
                Place(str(file.path), number),
            )


def _lines(file: StreamedFile) -> Iterator[str | bytes]:
    """An editor may have saved a small file in any encoding, or as one array."""
    if not file.opener and file.size < _SAVED_BY_HAND:
        text = Source(file.path).text if file.size else ""
        yield from _array(text, file.path) if text.lstrip()[:1] == "[" else text.split("\n")
        return
    with file.open() as stream:
        while line := stream.readline(LINE.most + 1):
            LINE.check(len(line), file.path)
            yield line


def _array(text: str, path: Path) -> list[str]:
    try:
        return [json.dumps(item) for item in json.loads(text)]
    except (ValueError, RecursionError) as error:
        raise InputError(
            Message("{file} can't be read: {why}.", file=path, why=_reason(error))
        ) from None


def _reason(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return Message(
            "it isn't JSON ({cause} at character {position}). Write one whole object on each line",
            cause=error.msg.removesuffix(" at"),
            position=error.pos + 1,
        )
    if isinstance(error, UnicodeError):
        return Message("it isn't UTF-8. Save it as that")
    return error.message if isinstance(error, InputError) else str(error)


def _resource(record: object, ids: Ids, whole: bool, graded: bool) -> Resource:
    if not isinstance(record, dict):
        raise InputError(
            Message("it is no object. Write {example}", example='{"title": "...", "text": "..."}')
        )
    fields = {key.strip().lower(): value for key, value in record.items()}
    fields.setdefault("licence", fields.get("license"))
    texts: dict[str, Any] = {name: " ".join(_text(fields, name).split()) for name in _TEXTS}
    text = _text(fields, "text")
    if not (all if whole else any)((text, texts["title"])):
        raise InputError(
            Message(
                "it has no {field}. Give it a title and a text", field="title" if text else "text"
            )
        )
    grades = parse_grades(fields.get("grades", fields.get("grade"))) if graded else ()
    lists: dict[str, Any] = {name: _names(fields, name) for name in ("categories", "links")}
    texts["id"] = ids.claim(texts["id"] or texts["title"] or "untitled")
    return Resource(**texts, **lists, text=text.replace("\r\n", "\n"), grades=grades)


def _text(fields: dict[str, Any], name: str) -> str:
    value = fields.get(name)
    if isinstance(value, list) and all(isinstance(each, str) for each in value):
        value = "\n\n".join(value)
    if isinstance(value, dict | list):
        if name in ("title", "text"):
            raise InputError(
                Message("its {field} isn't text. Put it between quotation marks", field=name)
            )
        return ""
    text = "" if value is None else str(value).strip()
    try:
        text.encode()
    except UnicodeEncodeError:
        return _HALF_A_CHARACTER.sub("\ufffd", text)
    return text


def _names(fields: dict[str, Any], name: str) -> tuple[str, ...]:
    value = fields.get(name)
    names = value if isinstance(value, list) else _text(fields, name).split("|")
    found = (each.strip() for each in names if isinstance(each, str))
    return tuple(dict.fromkeys(each.encode(errors="replace").decode() for each in found if each))
