"""Errors that a user can put right. Each message names the file, the place and the remedy."""


class RereadError(Exception):
    """A problem that is shown as one message, with no traceback."""


class InputError(RereadError):
    """A file, record or option that can't be used as it is."""


class LimitError(InputError):
    """An input past one of the stated limits."""


class ModelError(RereadError):
    """A model that can't be fetched, converted or run."""


def needs_extra(what: str, extra: str) -> str:
    """Reread is not on PyPI, so the remedy must install from its own folder and not by name."""
    return (
        f"{what} needs the extra named {extra}. In Reread's folder, run "
        f'uv tool install ".[{extra}]", or pip install ".[{extra}]" if you installed it with pip.'
    )
