"""The error that every source raises."""

from reread.errors import InputError


class SourceError(InputError):
    """A site that refused or failed. The message has the remedy, and never a token."""
