import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import inspect

from reread.course import Course
from reread.errors import InputError, RereadError
from reread.store import schema, upgrade


def test_the_migrations_build_the_schema(course):
    with course.store.database.connection() as connection:
        context = MigrationContext.configure(connection)
        assert context.get_current_revision() == schema.REVISION
        assert compare_metadata(context, schema.metadata) == []


def test_migrations_import_no_application_code():
    assert not any("import reread" in (text := p.read_text()) or "from reread" in text
                   for p in upgrade.MIGRATIONS.rglob("*.py"))  # fmt: skip


def test_postgresql_keeps_to_its_own_schema(postgres_url):
    with Course.create(postgres_url) as course, course.store.database.connection() as connection:
        assert inspect(connection).get_table_names("public") == []
        assert "answers" in inspect(connection).get_table_names("reread")


def test_a_closed_course_is_one_file_and_opens_without_alembic(file_course, tmp_path):
    file_course.record_answer(student="s1", exercise="q01", score=1)
    file_course.close()
    code = "import sys, reread.course as c; c.Course.open(sys.argv[1]).close(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code, tmp_path / "test.reread"])
    assert b"sqlalchemy" in loaded and b"alembic" not in loaded
    assert [path.name for path in tmp_path.iterdir()] == ["test.reread"]


def test_a_course_from_a_newer_release_is_refused_by_name(course, target):
    with course.store.database.writing() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
        connection.execute(schema.about.update().values(value="7.1.0"))
    with pytest.raises(InputError, match=r"newer release, Reread 7\.1\.0"):
        Course.open(target)


@pytest.mark.parametrize("fails", [False, True])
def test_a_migration_backs_up_first_and_is_all_or_nothing(
    course, target, tmp_path, monkeypatch, fails
):
    course.record_answer(student="s1", exercise="q01", score=1)
    course.close()
    folder = shutil.copytree(upgrade.MIGRATIONS, tmp_path / "migrations")
    (folder / "versions/next.py").write_text(
        f"import sqlalchemy as sa\nfrom alembic import op\nrevision = 'next'\n"
        f"down_revision = {schema.REVISION!r}\ndef upgrade():\n"
        "    with op.batch_alter_table('students') as table:\n"
        "        table.alter_column('id', nullable=True)\n"
        "        table.add_column(sa.Column('colour', sa.Text))\n"
        f"    assert not {fails}\n"
    )
    with monkeypatch.context() as patch:
        patch.setattr(upgrade, "MIGRATIONS", folder)
        patch.setattr(schema, "REVISION", "next")
        if fails:
            with pytest.raises(AssertionError):
                Course.open(target)
            patch.undo()
        with Course.open(target) as opened, opened.store.database.connection() as connection:
            columns = [column["name"] for column in inspect(connection).get_columns("students")]
            assert ("colour" in columns) != fails
            assert len(list(opened.table("results").rows)) == 1
            copies = upgrade.backups(opened.store.database)
            if not fails and "://" in target:
                query = f"SELECT count(*) FROM {copies[0].split()[-1]}.answers"
                assert connection.exec_driver_sql(query).scalar() == 1
    if "://" not in target:
        with Course.open(copies[0]) as backup:
            assert [person.id for person in backup.students()] == ["s1"]


def test_other_files_are_refused_and_left_alone(tmp_path):
    (text := tmp_path / "notes.csv").write_text("student,exercise\n" * 99)
    with closing(sqlite3.connect(other := tmp_path / "other.db")) as connection:
        connection.execute("CREATE TABLE mine (x)")
    for path in (text, other):
        before = path.read_bytes()
        for attempt in (Course.open, Course.create):
            with pytest.raises(RereadError, match=path.name):
                attempt(path)
        assert path.read_bytes() == before
    with pytest.raises(InputError, match="reread init"):
        Course.open(tmp_path / "missing.reread")
    assert sorted(Path(p).name for p in tmp_path.iterdir()) == ["notes.csv", "other.db"]


def test_init_never_overwrites_a_course(course, target):
    with pytest.raises(InputError, match="already"):
        Course.create(target)


def test_an_error_never_shows_the_password(postgres):
    with pytest.raises(RereadError, match="missing") as error:
        Course.open(postgres.url.replace("reread@", "reread:hush@") + "/missing")
    assert "hush" not in str(error.value)
