"""Trees of topics: the table of contents, or a teacher's own."""

from collections import Counter
from collections.abc import Iterable, Sequence

from reread import limits
from reread.content import Book, Topic
from reread.errors import InputError
from reread.messages import Message

_THE_TOPICS = Message("The topics")


def contents_topics(book: Book) -> tuple[Topic, ...]:
    """Chapters and their sections, parents first. A section's topic has the section's id."""
    taken = {section.id for section in book.sections}
    parents: dict[str, str] = {}
    topics = []
    for section in book.sections:
        chapter = section.chapter
        if chapter and chapter.id not in parents:
            name = chapter.id
            while name in taken:
                name = f"chapter {name}"
            taken.add(name)
            parents[chapter.id] = name
            topics.append(Topic(name, chapter.title))
        topics.append(Topic(section.id, section.title, "", parents[chapter.id] if chapter else ""))
    return tuple(topics)


def checked_topics(topics: Iterable[Topic], where: object = _THE_TOPICS) -> tuple[Topic, ...]:
    """The tree depth first, parents before children. `where` names it in errors."""
    listed = list(dict.fromkeys(topics))
    if not listed:
        raise InputError(
            Message(
                "{where}: there are no topics. Give each a row with an id and a title.", where=where
            )
        )
    for position, topic in enumerate(listed, 1):
        if not topic.id.strip() or not topic.title.strip():
            raise InputError(
                Message(
                    "{where}: topic {position} needs both an id and a title.",
                    where=where,
                    position=position,
                )
            )
    ids = Counter(topic.id for topic in listed)
    for name, count in ids.most_common(1):
        if count > 1:
            raise InputError(
                Message(
                    "{where}: {count} topics have the id {id!r}. Give each its own.",
                    where=where,
                    count=count,
                    id=name,
                )
            )
    children: dict[str, list[Topic]] = {}
    for topic in listed:
        if topic.parent and topic.parent not in ids:
            raise InputError(
                Message(
                    "{where}: topic {id!r} has the parent {parent!r}, which is no topic's id. "
                    "Add that topic, or leave the parent empty.",
                    where=where,
                    id=topic.id,
                    parent=topic.parent,
                )
            )
        children.setdefault(topic.parent, []).append(topic)
    ordered, waiting = [], children.get("", [])[::-1]
    depths = {"": 0}
    while waiting:
        ordered.append(topic := waiting.pop())
        depths[topic.id] = depths[topic.parent] + 1
        limits.NESTING.check(depths[topic.id], where)
        waiting += children.get(topic.id, [])[::-1]
    if len(ordered) < len(listed):
        reached = set(ordered)
        loop = " > ".join(_loop([topic for topic in listed if topic not in reached]))
        raise InputError(
            Message(
                "{where}: the parents go round in a loop, {loop}. Empty one of them.",
                where=where,
                loop=loop,
            )
        )
    return tuple(ordered)


def _loop(unreached: Sequence[Topic]) -> list[str]:
    parents = {topic.id: topic.parent for topic in unreached}
    path = {unreached[0].id: None}
    while (parent := parents[next(reversed(path))]) not in path:
        path[parent] = None
    names = list(path)
    return [*names[names.index(parent) :], parent]
