"""Rename and delete a course."""

from sqlalchemy import select

from reread.store.draft import Draft, write_derived
from reread.store.lms import delete_teachers, find_contexts
from reread.store.schema import courses, metadata
from reread.store.store import Store


def rename(store: Store, name: str, draft: Draft) -> bool:
    """Store a new name with the draft's settings. Gives False if another course has the name."""
    others = courses.c.name == name, courses.c.key != store.course
    with store.revising() as connection:
        if connection.scalar(select(courses.c.key).where(*others)):
            return False
        connection.execute(courses.update().filter_by(key=store.course).values(name=name))
        write_derived(store, connection, draft)
    return True


def delete(store: Store) -> list[str]:
    """Delete all that belongs to a course. Names the tables whose old bytes couldn't be wiped."""
    contexts = find_contexts(store.database, course=store.course)
    with store.database.writing() as connection:
        for context in contexts:
            delete_teachers(connection, context)
        connection.execute(courses.delete().filter_by(key=store.course))
    return store.database.scrub(metadata.sorted_tables)
