"""Statements that run for every answer go straight to the driver, compiled once.

SQLAlchemy's own bookkeeping costs several times what such a statement does.
"""

from collections import namedtuple
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from sqlalchemy import Dialect, Select, Table


class Direct:
    """A driver's connection. Values come back as it gives them: SQLite has no booleans."""

    def __init__(self, driver: Any, dialect: Dialect) -> None:
        self.driver = driver
        self._dialect = dialect

    def rows(self, query: Select[*tuple[Any, ...]], values: Mapping[str, object]) -> list[Any]:
        """Named tuples. Keep the query from call to call, and give it no expanding parameter."""
        sql, order, fixed, row = _compiled(query, self._dialect)
        given = {**fixed, **values}
        cursor = self.driver.execute(sql, [given[name] for name in order] if order else given)
        return [tuple.__new__(row, held) for held in cursor.fetchall()]

    def add(self, table: Table, values: Mapping[str, object]) -> int | None:
        """Insert a row and give its key, or None if a unique index has it already."""
        marks = ", ".join(["?" if self._dialect.positional else "%s"] * len(values))
        sql = (
            f"INSERT INTO {table.name} ({', '.join(values)}) VALUES ({marks}) "
            "ON CONFLICT DO NOTHING RETURNING key"
        )
        found = self.driver.execute(sql, list(values.values())).fetchall()
        return found[0][0] if found else None


@lru_cache(maxsize=256)
def _compiled(query: Any, dialect: Dialect) -> tuple[str, Any, Mapping[str, object], Any]:
    compiled = query.compile(dialect=dialect)
    row = namedtuple("row", query.selected_columns.keys(), rename=True)  # type: ignore[misc]
    return compiled.string, compiled.positiontup, compiled.params, row
