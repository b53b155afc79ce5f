"""What each kind of source hands to the library: raw records, and a way to parse one."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from reread.formats.resources.articles import Entry


def as_it_is(entry: Entry) -> Entry:
    return entry


@dataclass(frozen=True, slots=True)
class Feed:
    """A source. `origin` tells it from others with the same `name`.

    A record whose `repr` the library has seen is not parsed again, which is how a stopped run
    resumes. A `Skipped` among the records is a fault, such as a broken line. `parse` can be sent
    to other processes, unless it `fetches`: then records are parsed here, and kept one by one.
    """

    name: str
    origin: str
    kind: str
    records: Iterable[Any]
    parse: Callable[[Any], Entry] = as_it_is
    licence: str = ""
    language: str = ""
    share: Callable[[], float] = float
    fetches: bool = False
