"""Moodle, through the web service that its mobile app uses, with a teacher's own token."""

from reread.sources.moodle.source import Moodle

__all__ = ["Moodle"]
