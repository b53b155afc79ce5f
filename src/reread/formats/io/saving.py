"""Write rows and files: whole or not at all, and with users' text kept as text."""

import csv
import io
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from reread.errors import InputError
from reread.messages import Message

Record = Mapping[str, object]

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@]")
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?")


def csv_text(columns: Sequence[str], rows: Iterable[Record]) -> str:
    return csv_rows(chain([columns], ([row[column] for column in columns] for row in rows)))


def csv_rows(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def json_text(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, indent=1) + "\n"


def save(path: Path, content: str | bytes) -> None:
    """Write a file, text as UTF-8. If that fails, what was there before is untouched."""
    with replacing(path) as draft:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path to write to, which becomes `path` only if the block finishes."""
    is_device = path.exists() and not path.is_file() and not path.is_dir()
    target = path if is_device else path.resolve()
    draft = target if is_device else target.with_name(f".{target.name}.{os.urandom(4).hex()}.part")
    try:
        try:
            yield draft
            if not is_device:
                if target.is_file():
                    draft.chmod(target.stat().st_mode)
                draft.replace(target)
        finally:
            if not is_device:
                draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            Message(
                "{file} couldn't be written ({reason}). Check that its folder exists, that the "
                "disk has room, and that no other program has it open.",
                file=path,
                reason=error.strerror,
            )
        ) from None


def _cell(value: object) -> object:
    """Format a CSV cell, with an apostrophe before text that a spreadsheet would run."""
    if isinstance(value, list | tuple):
        value = " | ".join(map(str, value))
    if isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value):
        return "'" + value
    return value
