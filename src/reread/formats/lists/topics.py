"""A teacher's own tree of topics, from a table."""

from dataclasses import replace
from os import PathLike
from pathlib import Path

from reread.content import Topic
from reread.errors import InputError
from reread.formats.io.source import Source
from reread.formats.tables.columns import Columns
from reread.formats.tables.sheets import Sheet, read_tables
from reread.messages import Message

_TOPIC = "(topic|concept|skill|ämne|område|moment|thema|themen)"
TOPIC_COLUMNS = Columns(
    {
        "id": (f"{_TOPIC}?id", f"{_TOPIC}?(code|kod|nr|no|number|nummer)"),
        "title": (f"{_TOPIC}?(title|titel|rubrik|name|namn)|bezeichnung", f"{_TOPIC}s?|label"),
        "description": (f"{_TOPIC}?(description|beskrivning|beschreibung)", "summary|text"),
        "parent": (
            f"(parent|förälder|överordna[dt]|übergeordnet(es)?|ober|eltern){_TOPIC}?(id)?|partof",
        ),
    },
    required="title",
)


def read_topics(path: str | PathLike[str] | Source) -> tuple[Topic, ...]:
    """Read a tree of topics. One with no id goes by its title, and a parent by either."""
    source = path if isinstance(path, Source) else Source(Path(path))
    topics: dict[str, Topic] = {}
    where: dict[str, tuple[Sheet, int]] = {}
    for sheet, table in read_tables(source, TOPIC_COLUMNS):
        if table is None:
            raise InputError(
                Message(
                    "{where} has no column named 'title'. Add one, or remove it.", where=sheet.where
                )
            )
        for row in table.rows:
            cells = {name: row.at(first) for name, (first, *_) in table.columns.items()}
            topic = Topic(**cells | {"id": cells.get("id") or cells["title"]})
            where[topic.id] = sheet, row.line
            if not topic.title:
                problem = Message("the topic has no title. Add one, or remove the row.")
                raise sheet.error(row.line, problem)
            if topics.setdefault(topic.id, topic) != topic:
                problem = Message("{id!r} is a second topic's id. Give it its own.", id=topic.id)
                raise sheet.error(row.line, problem)
    if not topics:
        raise InputError(
            Message("{file} has a header but no topics. Add a row for each.", file=source.path)
        )
    _resolve_parents(topics, where)
    return tuple(topics.values())


def _resolve_parents(topics: dict[str, Topic], where: dict[str, tuple[Sheet, int]]) -> None:
    called: dict[str, set[str]] = {}
    for topic in topics.values():
        for name in (topic.id, topic.title):
            called.setdefault(name.casefold(), set()).add(topic.id)
    for topic in topics.values():
        if topic.parent and topic.parent not in topics:
            found = called.get(topic.parent.casefold(), set())
            sheet, line = where[topic.id]
            if len(found) > 1:
                problem = Message(
                    "the parent {parent!r} names several topics. Give the id of one, or nothing.",
                    parent=topic.parent,
                )
                raise sheet.error(line, problem)
            if not found and topic.parent.lower() not in ("-", "na", "n/a", "none"):
                problem = Message(
                    "the parent {parent!r} names no topic. Give the id of one, or nothing.",
                    parent=topic.parent,
                )
                raise sheet.error(line, problem)
            topics[topic.id] = replace(topic, parent=min(found, default=""))
