"""Tomorrow's lesson, and whether gaps have closed, for commands and programs."""

from reread.course.exports.report import overview
from reread.course.mastery.standing import chosen
from reread.errors import InputError
from reread.messages import Message
from reread.reports.lesson import LessonGroup, lesson_groups
from reread.reports.progress import TopicProgress
from reread.store import Store


def lesson(store: Store, group: str | None, size: int) -> list[LessonGroup]:
    """Put each student who has a gap in one small group, with others who share that gap."""
    if size < 2:
        raise InputError(Message("A group needs room for two students or more."))
    _, view = overview(store, chosen(store, None, group), advised=False)
    return lesson_groups(view.material, view.students, size, view.blinded)


def progress(store: Store, student: str | None, group: str | None) -> list[TopicProgress]:
    """Compare everyone, a class or one student before and after a retake or practice."""
    _, view = overview(store, chosen(store, student, group), advised=False)
    return view.progress
