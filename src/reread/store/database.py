"""Connections and transactions. All that differs between SQLite and PostgreSQL is here."""

import sqlite3
import tempfile
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import AbstractContextManager, contextmanager, suppress
from hashlib import sha256
from os import PathLike, fspath
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, Engine, Select, Table, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DatabaseError, OperationalError

from reread.errors import InputError, RereadError
from reread.store.direct import Direct

T = TypeVar("T")
Target = str | PathLike[str]

SCHEMA = "reread"

_WAIT_SECONDS = 60
_REWRITE_WAIT = "1s"
_MOST_BYTES_REWRITTEN = 100_000_000
_LOCK_SPACE = 0x52455244  # "RERD": keeps our advisory locks apart from other programs'
_ENGINE: dict[str, Any] = {
    "isolation_level": "AUTOCOMMIT",  # transactions are begun by name, below
    "hide_parameters": True,  # no student's data in an error or a log
    "pool_size": 8,
    "max_overflow": 24,
    "pool_use_lifo": True,  # the connection used last has the warmest cache
}


class StoreError(RereadError):
    """A database that can't be reached, read or written just now."""


class Database:
    """A pool of connections that threads can share. `name` is fit to show: it has no password."""

    path: Path | None = None

    def __init__(self, engine: Engine, name: str) -> None:
        self.engine = engine
        self.name = name

    @staticmethod
    def at(target: Target) -> "Database":
        written = fspath(target)
        return _PostgreSQL(written) if "://" in written else _SQLite(Path(written))

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def connection(self) -> Iterator[Connection]:
        """For statements that each stand alone."""
        try:
            with self.engine.connect() as connection:
                try:
                    yield connection
                except self.engine.dialect.loaded_dbapi.DatabaseError as error:
                    connection.invalidate()  # SQLAlchemy never saw this, and it may be broken
                    raise self._unusable(error) from None
        except DatabaseError as error:
            if type(error) not in (DatabaseError, OperationalError):
                raise
            raise self._unusable(error.orig) from None

    def _unusable(self, error: object) -> StoreError:
        cause = str(error).strip().partition("\n")[0]
        return StoreError(f"{self.name} can't be used: {cause}. {self._REMEDY}")

    def rows(self, query: Select[*tuple[Any, ...]], /, **values: object) -> list[Any]:
        """For a query that many requests make. See `Direct.rows`."""
        with self.connection() as connection:
            return self._direct(connection).rows(query, values)

    def commit(self, work: Callable[[Direct], T], *, durable: bool = True) -> T:
        """As `writing`, or `noting`, for what many threads do at once: they may share a sync."""
        with self.writing() if durable else self.noting() as connection:
            return work(self._direct(connection))

    def _direct(self, connection: Connection) -> Direct:
        return Direct(connection.connection.dbapi_connection, self.engine.dialect)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """For several queries that must see the same moment."""
        with self.connection() as connection:
            connection.exec_driver_sql(self._READ)
            yield connection

    def writing(self) -> AbstractContextManager[Connection]:
        """All or nothing, and on disk when the block ends. Keep it short: others may wait."""
        raise NotImplementedError

    def noting(self) -> AbstractContextManager[Connection]:
        """As `writing`, without waiting for the disk: a power cut may lose the last such rows."""
        raise NotImplementedError

    _READ: str
    _REMEDY: str

    def exclusively(self, course: int) -> AbstractContextManager[Any]:
        """A lock between processes that blocks no query, and ends if its holder is killed."""
        raise NotImplementedError

    def prepare(self) -> None:
        """Get an empty database ready for its first tables."""
        raise NotImplementedError

    def insert_new(self, table: Table) -> Any:
        """An INSERT that passes over a row which is there already."""
        raise NotImplementedError

    def append(
        self, connection: Connection, table: Table, names: Sequence[str], rows: Sequence[Any]
    ) -> None:
        """Insert tuples by the driver's fastest way."""
        raise NotImplementedError

    def scrub(self, tables: Sequence[Table]) -> list[str]:
        """Wipe the bytes of rows deleted from these tables. Names those where it couldn't."""
        raise NotImplementedError


class _SQLite(Database):
    path: Path
    _READ = "BEGIN"
    _REMEDY = "Check that it is a course made by `reread init`, on a disk that can be written to."

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        url = URL.create("sqlite", database=str(self.path))
        engine = create_engine(url, connect_args={"timeout": _WAIT_SECONDS}, **_ENGINE)
        event.listen(engine, "connect", self._set_up)
        super().__init__(engine, str(path))
        self._turn = threading.Lock()  # threads queue here: SQLite's own waiting is by sleeping
        self._waiting: deque[tuple[Callable[[Direct], Any], bool, Future[Any]]] = deque()

    @staticmethod
    def _set_up(connection: sqlite3.Connection, _: object) -> None:
        for pragma in ("foreign_keys = ON", "synchronous = FULL", "secure_delete = ON"):
            connection.execute(f"PRAGMA {pragma}")

    def writing(self) -> AbstractContextManager[Connection]:
        return self._in_turn(durable=True)

    def noting(self) -> AbstractContextManager[Connection]:
        return self._in_turn(durable=False)

    def commit(self, work: Callable[[Direct], T], *, durable: bool = True) -> T:
        """Whoever gets the turn writes for all who wait, in one transaction."""
        outcome: Future[T] = Future()
        self._waiting.append((work, durable, outcome))
        with self._turn:
            if not outcome.done():
                self._commit_waiting()
        return outcome.result()

    def _commit_waiting(self) -> None:
        group = [self._waiting.popleft() for _ in range(len(self._waiting))]
        done: list[tuple[Future[Any], Any, BaseException | None]] = []
        try:
            with self._transaction(any(durable for _, durable, _ in group)) as connection:
                direct = self._direct(connection)
                for work, _, outcome in group:
                    direct.driver.execute("SAVEPOINT one")
                    try:
                        done.append((outcome, work(direct), None))
                    except (RereadError, sqlite3.IntegrityError) as error:
                        direct.driver.execute("ROLLBACK TO one")
                        own = error if isinstance(error, RereadError) else self._unusable(error)
                        done.append((outcome, None, own))
        except BaseException as error:
            done = [(outcome, None, error) for _, _, outcome in group]
        for outcome, result, problem in done:  # only now is any of it stored
            outcome.set_exception(problem) if problem else outcome.set_result(result)

    @contextmanager
    def _in_turn(self, *, durable: bool) -> Iterator[Connection]:
        with self._turn, self._transaction(durable) as connection:
            yield connection

    @contextmanager
    def _transaction(self, durable: bool) -> Iterator[Connection]:
        with self.connection() as connection:
            driver = self._direct(connection).driver
            try:
                if not durable:
                    driver.execute("PRAGMA synchronous = NORMAL")
                self._begin(driver)
                yield connection
                driver.commit()
            finally:
                if not durable:  # no answer may be written through it as it is
                    driver.rollback()
                    driver.execute("PRAGMA synchronous = FULL")

    @staticmethod
    def _begin(driver: sqlite3.Connection) -> None:
        """Ask often. Left to itself, SQLite naps for 100 ms and misses an import's pauses."""
        deadline = time.monotonic() + _WAIT_SECONDS
        driver.execute("PRAGMA busy_timeout = 3")
        try:
            while True:
                try:
                    driver.execute("BEGIN IMMEDIATE")
                    return
                except sqlite3.OperationalError as error:
                    busy = error.sqlite_errorname.startswith("SQLITE_BUSY")
                    if not busy or time.monotonic() > deadline:
                        raise
        finally:
            driver.execute(f"PRAGMA busy_timeout = {1000 * _WAIT_SECONDS}")

    def exclusively(self, course: int) -> AbstractContextManager[Any]:
        from filelock import FileLock

        name = sha256(f"{self.path}:{course}".encode(errors="replace")).hexdigest()[:24]
        return FileLock(Path(tempfile.gettempdir()) / f"reread-{name}.lock")

    def prepare(self) -> None:
        with self.connection() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")

    def insert_new(self, table: Table) -> Any:
        return table.insert().prefix_with("OR IGNORE")

    def append(
        self, connection: Connection, table: Table, names: Sequence[str], rows: Sequence[Any]
    ) -> None:
        marks = ", ".join("?" * len(names))
        statement = f"INSERT INTO {table.name} ({', '.join(names)}) VALUES ({marks})"
        connection.exec_driver_sql(statement, list(rows))

    def scrub(self, tables: Sequence[Table]) -> list[str]:
        with self._turn, self.connection() as connection:
            connection.exec_driver_sql("VACUUM")
            busy = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
        if busy:
            raise StoreError(
                f"The rows are deleted, but {self.name}-wal holds copies until the program that "
                "is reading the course closes it. Close that program."
            )
        return []


class _PostgreSQL(Database):
    _READ = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
    _REMEDY = "Check that the server is running, and the URL's host, user and database."

    def __init__(self, written: str) -> None:
        try:
            url = make_url(written)
        except (ArgumentError, ValueError):
            url = URL.create("unknown")
        if url.get_backend_name() not in ("postgresql", "postgres"):
            raise InputError(
                "A course is a file, such as biology.reread, or a URL such as "
                "postgresql://user@host/database."
            )
        try:
            engine = create_engine(
                url.set(drivername="postgresql+psycopg"), pool_pre_ping=True, **_ENGINE
            )
        except ImportError:
            raise InputError(
                "PostgreSQL needs its driver: pip install 'reread[postgres]'"
            ) from None
        event.listen(engine, "connect", self._set_up, insert=True)
        super().__init__(engine, url.set(query={}).render_as_string(hide_password=True))

    @staticmethod
    def _set_up(connection: Any, _: object) -> None:
        connection.execute(f"SET search_path TO {SCHEMA}")
        connection.commit()

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        with self.connection() as connection:
            connection.exec_driver_sql("BEGIN")
            yield connection
            connection.commit()

    @contextmanager
    def noting(self) -> Iterator[Connection]:
        with self.writing() as connection:
            connection.exec_driver_sql("SET LOCAL synchronous_commit = off")
            yield connection

    @contextmanager
    def exclusively(self, course: int) -> Iterator[None]:
        with self.connection() as connection:
            connection.exec_driver_sql("SELECT pg_advisory_lock(%s, %s)", (_LOCK_SPACE, course))
            try:
                yield
            finally:
                connection.invalidate()  # the lock ends with its session

    def prepare(self) -> None:
        with self.connection() as connection:
            if connection.exec_driver_sql("SELECT current_schema()").scalar():
                return
            allowed = "SELECT has_database_privilege(current_database(), 'CREATE')"
            if not connection.exec_driver_sql(allowed).scalar():
                raise StoreError(
                    f"This user may not create the schema {SCHEMA} in {self.name}. Ask its "
                    f"administrator to run: CREATE SCHEMA {SCHEMA} AUTHORIZATION <user>"
                )
            connection.exec_driver_sql(f"CREATE SCHEMA IF NOT EXISTS {SCHEMA}")

    def insert_new(self, table: Table) -> Any:
        from sqlalchemy.dialects.postgresql import insert

        return insert(table).on_conflict_do_nothing()

    def append(
        self, connection: Connection, table: Table, names: Sequence[str], rows: Sequence[Any]
    ) -> None:
        cursor: Any = connection.connection.cursor()
        statement = f"COPY {table.name} ({', '.join(names)}) FROM STDIN"
        with cursor, cursor.copy(statement) as copy:
            for row in rows:
                copy.write_row(row)

    def scrub(self, tables: Sequence[Table]) -> list[str]:
        """Only a rewrite wipes. It locks the table, so a large or busy one is spared."""
        left = []
        with self.connection() as connection:
            run = connection.exec_driver_sql
            try:
                run(f"SET lock_timeout = '{_REWRITE_WAIT}'")
                for name in (f"{SCHEMA}.{table.name}" for table in tables):
                    size = run("SELECT pg_total_relation_size(%s)", (name,)).scalar_one()
                    if size <= _MOST_BYTES_REWRITTEN:
                        with suppress(OperationalError):
                            run(f"VACUUM (FULL, ANALYZE) {name}")
                            continue
                    run(f"VACUUM (ANALYZE, SKIP_LOCKED) {name}")
                    left.append(name)
            finally:
                connection.invalidate()  # the time limit ends with its session
        return left
