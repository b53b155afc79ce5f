"""How long work tells its caller where it stands."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Progress = Callable[[str, int, int], None]
"""Called with what is being done, how much is done, and how much there is in all."""


def silent(task: str, done: int, total: int) -> None:
    """Report to nobody."""


_listener: ContextVar[Progress] = ContextVar("progress", default=silent)


@contextmanager
def reporting_to(progress: Progress) -> Iterator[None]:
    """Within the block, `report` calls `progress`."""
    token = _listener.set(progress)
    try:
        yield
    finally:
        _listener.reset(token)


def report(task: str, done: int, total: int) -> None:
    """Report from work that is seldom slow and takes no `Progress`, such as reading a file."""
    _listener.get()(task, done, total)
