"""Errors that a user can put right. Each message names the file, the place and the remedy."""


class RereadError(Exception):
    """A problem that is shown as one message, with no traceback."""


class InputError(RereadError):
    """A file, record or option that can't be used as it is."""


class LimitError(InputError):
    """An input past one of the stated limits."""


class ModelError(RereadError):
    """A model that can't be fetched, converted or run."""
