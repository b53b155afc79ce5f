"""Courses for tests, in SQLite and in a throwaway PostgreSQL."""

import os

import pytest

from benchmarks.server_rig import Postgres
from reread import sample
from reread.course import Course


@pytest.fixture(scope="session")
def postgres():
    """A server that lasts as long as the tests."""
    if Postgres.programs() is None:
        if os.environ.get("CI") == "true":
            pytest.fail("CI must test against PostgreSQL, and initdb is not installed.")
        pytest.skip("PostgreSQL is not installed")
    with Postgres("fsync=off") as server:
        yield server


@pytest.fixture
def postgres_url(postgres):
    """An empty database. Emptying one is much quicker than making one."""
    import psycopg

    url = f"{postgres.url}/postgres"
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
