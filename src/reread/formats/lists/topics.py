"""A teacher's own tree of topics, from a table."""

from dataclasses import replace
from os import PathLike
from pathlib import Path

from reread.content import Topic
from reread.errors import InputError
from reread.formats.io.source import Source
from reread.formats.tables.columns import Columns
from reread.formats.tables.sheets import read_tables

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
    """A topic with no id goes by its title, and a parent may be named by either."""
    source = path if isinstance(path, Source) else Source(Path(path))
    topics: dict[str, Topic] = {}
    where: dict[str, str] = {}
    for sheet, table in read_tables(source, TOPIC_COLUMNS):
        if table is None:
            raise InputError(f"{sheet.where} has no column named 'title'. Add one, or remove it.")
        for row in table.rows:
            cells = {name: row.at(first) for name, (first, *_) in table.columns.items()}
            topic = Topic(**cells | {"id": cells.get("id") or cells["title"]})
            place = where[topic.id] = f"{sheet.where}, line {row.line}"
            if not topic.title:
                raise InputError(f"{place}: the topic has no title. Add one, or remove the row.")
            if topics.setdefault(topic.id, topic) != topic:
                raise InputError(f"{place}: {topic.id!r} is a second topic's id. Give it its own.")
    if not topics:
        raise InputError(f"{source.path} has a header but no topics. Add a row for each.")
    _resolve_parents(topics, where)
    return tuple(topics.values())


def _resolve_parents(topics: dict[str, Topic], where: dict[str, str]) -> None:
    called: dict[str, set[str]] = {}
    for topic in topics.values():
        for name in (topic.id, topic.title):
            called.setdefault(name.casefold(), set()).add(topic.id)
    for topic in topics.values():
        if topic.parent and topic.parent not in topics:
            found = called.get(topic.parent.casefold(), set())
            if len(found) > 1 or not (found or topic.parent.lower() in ("-", "na", "n/a", "none")):
                raise InputError(
                    f"{where[topic.id]}: the parent {topic.parent!r} names "
                    f"{'several topics' if found else 'no topic'}. Give the id of one, or nothing."
                )
            topics[topic.id] = replace(topic, parent=min(found, default=""))
