"""Errors that a user can put right. Each message names the file, the place and the remedy."""

from reread.messages import Message, as_message


class RereadError(Exception):
    """A problem that is shown as one message, with no traceback.

    `str(error)` is the English text, with any advice for the command line.
    """

    @property
    def message(self) -> Message:
        """The problem as a value, which an interface words for its own reader."""
        given = self.args[0] if self.args else ""
        return as_message(given if isinstance(given, str) else str(self))


class InputError(RereadError):
    """A file, record or option that can't be used as it is."""


class NotFoundError(InputError):
    """An id that names nothing, or nothing that the asker may see."""


class LimitError(InputError):
    """An input past one of the stated limits."""


class ModelError(RereadError):
    """A model that can't be fetched, converted or run."""


def needs_extra(what: str, extra: str) -> Message:
    """Reread is not on PyPI, so the remedy must install from its own folder and not by name."""
    return Message(
        "{what} needs the extra named {extra}. In Reread's folder, run "
        'uv tool install ".[{extra}]", or pip install ".[{extra}]" if you installed it with pip.',
        what=what,
        extra=extra,
    )
