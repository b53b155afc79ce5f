"""Progress and notices, on stderr."""

import logging
import re
import sys
import time
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    import rich.progress

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_QUIET_SECONDS = 0.7
_SECONDS_BETWEEN_LINES = 3


def printable(text: str) -> str:
    """Without the characters that a terminal would take for commands."""
    return _CONTROL.sub("", text)


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


class Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


class ProgressBar:
    """Shows work that takes a while: as a bar in a terminal, else as a line now and then."""

    def __init__(self) -> None:
        quiet = _QUIET_SECONDS if sys.stderr.isatty() else _SECONDS_BETWEEN_LINES
        self._due = time.monotonic() + quiet
        self._bar: rich.progress.Progress | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()

    def __call__(self, task: str, done: int, total: int) -> None:
        if time.monotonic() < self._due:
            return
        if not sys.stderr.isatty():
            self._due = time.monotonic() + _SECONDS_BETWEEN_LINES
            say(f"{task}: {done / max(total, 1):.0%}")
            return
        if self._bar is None:
            from rich.console import Console
            from rich.progress import Progress

            self._bar = Progress(console=Console(stderr=True), transient=True, refresh_per_second=4)
            self._bar.add_task(task)
            self._bar.start()
        self._bar.update(self._bar.task_ids[0], description=task, completed=done, total=total)


class PassingBar(ProgressBar):
    """Leaves the screen when its task is done, for a command that then goes on to print."""

    def __call__(self, task: str, done: int, total: int) -> None:
        if done < total:
            super().__call__(task, done, total)
        elif self._bar:
            self._bar.stop()
            self._bar = None
