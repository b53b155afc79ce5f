"""Rank the parts of a book for a text."""

from reread.linking.linker import Linker, link
from reread.linking.links import Coverage, Link, Status, coverage

__all__ = ["Coverage", "Link", "Linker", "Status", "coverage", "link"]
