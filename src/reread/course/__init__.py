"""A course: its books, questions and students, and the advice that follows from them.

Each use case is a function that takes a `Store` first, and `Course` offers them as methods. The
subpackages are layers, whose order is in docs/architecture.md.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from reread.course.facade import Course
    from reread.course.outcome import Outcome

__all__ = ["Course", "Outcome"]

_MODULES = {"Course": "facade", "Outcome": "outcome"}


def __getattr__(name: str) -> object:
    """Import each name on first use, so that importing one layer doesn't load those above it."""
    if name in _MODULES:
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
