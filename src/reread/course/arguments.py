"""Refuse a Python caller's wrong kind of argument, and say what to give instead."""

from collections.abc import Iterable
from os import PathLike
from typing import Any, TypeVar

from reread.errors import InputError

T = TypeVar("T")

File = str | PathLike[str]


def file_name(given: object, remedy: str) -> File:
    if not isinstance(given, str | PathLike):
        raise InputError(f"Expected a file's name, not a {type(given).__name__}. {remedy}")
    return given


def list_of(kind: type[T], given: object, remedy: str = "") -> list[T]:
    items: list[Any] = list(given) if isinstance(given, Iterable) else [given]
    if all(isinstance(item, kind) for item in items):
        return items
    raise InputError(
        f"Give a file's name, or a list of reread.content.{kind.__name__}. {remedy}".strip()
    )
