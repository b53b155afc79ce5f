"""Learning platforms that results are fetched from, each behind the `Source` protocol."""

from pkgutil import resolve_name
from typing import cast

from reread.errors import InputError
from reread.messages import Message
from reread.sources.errors import SourceError
from reread.sources.protocol import Fetched, RemoteCourse, Source, user_alias

__all__ = [
    "SOURCES",
    "Fetched",
    "RemoteCourse",
    "Source",
    "SourceError",
    "source_named",
    "user_alias",
]

SOURCES: dict[str, str] = {
    "moodle": "reread.sources.moodle:Moodle",
    "canvas": "reread.sources.canvas:Canvas",
}
"""Where each kind of source is defined. It is imported when it is first used."""


def source_named(kind: str) -> type[Source]:
    """Give the class of one of `SOURCES`."""
    if kind not in SOURCES:
        problem = Message(
            "{value!r} is none of these: {allowed}.", value=kind, allowed=", ".join(SOURCES)
        )
        raise InputError(problem.with_hint("Check --lms."))
    return cast(type[Source], resolve_name(SOURCES[kind]))
