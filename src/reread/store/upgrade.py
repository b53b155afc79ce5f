"""Bring a database to the current schema. Alembic is imported only when there is work for it."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import Connection, inspect, select

from reread.errors import InputError
from reread.formats.io.saving import replacing
from reread.store import schema
from reread.store.database import SCHEMA, Database
from reread.store.sqlite import SQLite

MIGRATIONS = Path(__file__).with_name("migrations")

_A_SCHEMA = "the schema "
_NO_COURSE = 0  # the lock for changes to the whole database


def make_current(database: Database, *, create: bool) -> None:
    found = _revision(database, create)
    if found == schema.REVISION:
        return
    with database.exclusively(_NO_COURSE):
        found = _revision(database, create)  # another process may have done it meanwhile
        if found != schema.REVISION:
            _migrate(database, found)


def backups(database: Database) -> list[str]:
    """The copies that were made before migrations, and still exist."""
    if path := database.path:
        start = f"{path.name}.backup-"
        found = (p for p in path.parent.iterdir() if p.name.lstrip(".").startswith(start))
        return sorted(str(p) for p in found if not p.name.endswith(("-wal", "-shm", "-journal")))
    with database.connection() as connection:
        names = inspect(connection).get_schema_names()
    return [_A_SCHEMA + name for name in names if name.startswith(f"{SCHEMA}_backup_")]


@contextmanager
def editing(database: Database, backup: str) -> Iterator[Connection]:
    """Open a transaction on one of the `backups`, and wipe what it deleted when it ends."""
    if database.path:
        with closing(SQLite(Path(backup))) as copy:
            with copy.writing() as connection:
                yield connection
            copy.scrub([])
        return
    name = database.engine.dialect.identifier_preparer.quote(backup.removeprefix(_A_SCHEMA))
    with database.connection() as connection:
        try:
            connection.exec_driver_sql(f"SET search_path TO {name}")
            connection.exec_driver_sql("BEGIN")
            yield connection
            connection.commit()
            for table in inspect(connection).get_table_names():
                connection.exec_driver_sql(f'VACUUM (FULL, ANALYZE) {name}."{table}"')
        finally:
            connection.invalidate()  # the search path ends with its session


def _revision(database: Database, create: bool) -> str | None:
    with database.connection() as connection:
        tables = set(inspect(connection).get_table_names())
        if {"alembic_version", "about", "courses"} <= tables:
            query = "SELECT version_num FROM alembic_version"
            return str(connection.exec_driver_sql(query).scalar())
    if tables:
        raise InputError(f"{database.name} is another program's database. Name a Reread course.")
    if not create:
        raise InputError(f"{database.name} holds no course. Make one with `reread init`.")
    return None


def _migrate(database: Database, found: str | None) -> None:
    from importlib.metadata import version

    from alembic import command
    from alembic.config import Config
    from alembic.script import ScriptDirectory

    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    known = {step.revision for step in ScriptDirectory.from_config(config).walk_revisions()}
    if found is None:
        database.prepare()
    elif found not in known:
        with database.connection() as connection:
            made_by = connection.scalar(
                select(schema.about.c.value).where(schema.about.c.name == "release")
            )
        raise InputError(
            f"{database.name} was saved by a newer release, Reread {made_by}, and this is Reread "
            f"{version('reread')}. Upgrade Reread to open it."
        )
    elif database.path:
        _back_up_file(database.path, found)
    with database.connection() as connection:
        if database.path:  # rebuilding a table must not delete the rows that refer to it
            connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
        try:
            connection.exec_driver_sql("BEGIN IMMEDIATE" if database.path else "BEGIN")
            if found and not database.path:
                _back_up_schema(connection, found)
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
            connection.execute(schema.about.delete().where(schema.about.c.name == "release"))
            connection.execute(
                schema.about.insert().values(name="release", value=version("reread"))
            )
            connection.commit()
        finally:
            connection.invalidate()
    if found:
        logging.getLogger("reread").info(
            "Upgraded %s. It is kept as it was in %s.", database.name, backups(database)[-1]
        )


def _back_up_file(path: Path, revision: str) -> None:
    with (
        replacing(path.with_name(f"{path.name}.backup-{revision}")) as draft,
        closing(sqlite3.connect(path)) as source,
        closing(sqlite3.connect(draft)) as copy,
    ):
        draft.chmod(path.stat().st_mode)
        source.backup(copy)


def _back_up_schema(connection: Connection, revision: str) -> None:
    quote = connection.dialect.identifier_preparer.quote
    copy = quote(f"{SCHEMA}_backup_{revision}")
    connection.exec_driver_sql(f"DROP SCHEMA IF EXISTS {copy} CASCADE")
    connection.exec_driver_sql(f"CREATE SCHEMA {copy}")
    for table in map(quote, inspect(connection).get_table_names()):
        connection.exec_driver_sql(f"CREATE TABLE {copy}.{table} AS TABLE {table}")
