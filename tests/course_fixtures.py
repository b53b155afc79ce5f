"""Courses for tests, in SQLite and in a throwaway PostgreSQL."""

import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest

from reread import sample
from reread.course import Course


def _postgres_folder():
    installed = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    found = shutil.which("initdb") or (installed[-1] if installed else None)
    if found is None:
        if os.environ.get("CI") == "true":
            pytest.fail("CI must test against PostgreSQL, and initdb is not installed.")
        pytest.skip("PostgreSQL is not installed")
    return Path(found).parent


@pytest.fixture(scope="session")
def postgres_server():
    """The URL, without a database, of a server that lasts as long as the tests."""
    programs, folder = _postgres_folder(), Path(tempfile.mkdtemp(prefix="reread-postgres-"))
    as_user = {}
    if getattr(os, "geteuid", lambda: 1)() == 0:  # PostgreSQL refuses to run as root
        shutil.chown(folder, "postgres")
        as_user = {"user": "postgres"}

    def run(program, *arguments):
        command = [programs / program, "-D", folder / "data", *arguments]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, cwd=folder, **as_user)

    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    run("initdb", "-U", "reread", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
    with (folder / "data/postgresql.conf").open("a") as settings:
        settings.write(f"port={port}\nlisten_addresses='127.0.0.1'\n")
        settings.write("unix_socket_directories=''\nfsync=off\n")
    run("pg_ctl", "-w", "-l", folder / "log", "start")
    yield f"postgresql://reread@127.0.0.1:{port}"
    run("pg_ctl", "-m", "immediate", "stop")
    shutil.rmtree(folder)


@pytest.fixture
def postgres_url(postgres_server):
    """An empty database. Emptying one is much quicker than making one."""
    import psycopg

    url = f"{postgres_server}/postgres"
    with psycopg.connect(url, autocommit=True) as connection:
        ours = "SELECT nspname FROM pg_namespace WHERE starts_with(nspname, 'reread')"
        for (name,) in connection.execute(ours).fetchall():
            connection.execute(f"DROP SCHEMA {name} CASCADE")
    return url


@pytest.fixture(params=["sqlite", "postgresql"])
def target(request, tmp_path):
    """Where to make a course. A test that uses this runs once on each kind of database."""
    if request.param == "sqlite":
        return str(tmp_path / "test.reread")
    return request.getfixturevalue("postgres_url")


@pytest.fixture(scope="session")
def _sample_course(tmp_path_factory):
    path = tmp_path_factory.mktemp("course") / "sample.reread"
    with Course.create(path, sample.BOOK, sample.QUESTIONS, method="lexical") as course:
        yield course


@pytest.fixture
def course(_sample_course, target):
    """The sample book and questions, with no students, at `target`."""
    with _sample_course.copy(target) as copy:
        yield copy


@pytest.fixture
def file_course(_sample_course, tmp_path):
    """As `course`, in a file only: for tests in which the database plays no part."""
    with _sample_course.copy(tmp_path / "test.reread") as copy:
        yield copy
