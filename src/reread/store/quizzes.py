"""A course's quizzes, which follow from its answers."""

from sqlalchemy import ColumnElement, func, select

from reread.store.codec import storable
from reread.store.schema import answers, imports
from reread.store.store import Store


def _quiz_name() -> ColumnElement[str]:
    """Dated answers need no quiz's name, and go by their import's."""
    return func.coalesce(func.nullif(answers.c.quiz, ""), imports.c.name)


def questions_of(store: Store, name: str) -> set[int]:
    """The keys of the questions that anybody answered in the quiz of this name."""
    query = (
        select(answers.c.exercise)
        .join_from(answers, imports, imports.c.key == answers.c.batch)
        .where(imports.c.course == store.course, imports.c.state == "published")
        .where(_quiz_name() == storable(name))
    )
    with store.database.connection() as connection:
        return set(connection.scalars(query.distinct()))
