"""The first release's course opens whole from PostgreSQL too."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

from alembic import command
from alembic.config import Config
from sqlalchemy import Boolean, MetaData, Table, text

import reread
from reread.store import upgrade
from reread.store.postgresql import PostgreSQL

STORED = Path(__file__).with_name("0.1.0")


def put_in_first_schema(url):
    """Make the tables of 0.1.0, and fill them with the rows of its SQLite file."""
    config, tables = Config(), MetaData()
    config.set_main_option("script_location", str(upgrade.MIGRATIONS))
    file = sqlite3.connect(f"{(STORED / 'course.db').as_uri()}?immutable=1", uri=True)
    file.row_factory = sqlite3.Row
    with closing(file), closing(PostgreSQL(url)) as database:
        database.prepare()
        with database.writing() as connection:
            config.attributes["connection"] = connection
            command.upgrade(config, "0001")
            tables.reflect(connection)
            for table in tables.sorted_tables:
                if table.name != "alembic_version":
                    copy_rows(file, connection, table)


def copy_rows(file, connection, table: Table):
    flags = [column.name for column in table.c if isinstance(column.type, Boolean)]
    for row in file.execute(f'SELECT * FROM "{table.name}"'):
        values = dict(row) | {flag: bool(row[flag]) for flag in flags if row[flag] is not None}
        connection.execute(table.insert().values(values))
    if "key" in table.c and table.c.key is table.autoincrement_column:
        sequence = f"pg_get_serial_sequence('{table.name}', 'key')"
        connection.execute(text(f'SELECT setval({sequence}, max(key)) FROM "{table.name}"'))


def test_everything_is_there_and_the_course_goes_on(postgres_url, tmp_path):
    put_in_first_schema(postgres_url)
    expected = json.loads((STORED / "expected.json").read_bytes())["course"]
    with reread.Course.open(postgres_url) as course:
        assert upgrade.backups(course.store.database) == ["the schema reread_backup_0001"]
        for name, rows in expected.items():
            held = json.loads(json.dumps(list(course.table(name).rows), default=str))
            pairs = zip(rows, held, strict=True)
            assert [{column: now[column] for column in then} for then, now in pairs] == rows
        (sheet := tmp_path / "marks.csv").write_text("student,q01\ns1,1\n")
        assert course.add_results(sheet, quiz="Week 2").summary == "1 known student, 1 new answer"
