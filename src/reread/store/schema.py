"""The tables. A change here needs a migration, and `REVISION` must name the newest one.

Times are microseconds since 1970 in UTC. Whatever belongs to an import counts only while that
import's state is `published`, so one commit shows or hides all of it.
"""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
    text,
)

REVISION = "0004"

metadata = MetaData()

_ROW_KEY = BigInteger().with_variant(Integer, "sqlite")


def _needed(name: str, kind: Any, *, key: bool = False) -> Column[Any]:
    return Column(name, kind, nullable=False, primary_key=key)


def _of(name: str, table: str, *, key: bool = False, optional: bool = False) -> Column[int]:
    """A row goes when its owner goes: erasing a student relies on that."""
    owner = ForeignKey(f"{table}.key", ondelete="CASCADE")
    return Column(name, Integer, owner, nullable=optional, primary_key=key)


about = Table("about", metadata, _needed("name", Text, key=True), _needed("value", Text))

courses = Table(
    "courses",
    metadata,
    _needed("key", Integer, key=True),
    _needed("name", Text),
    _needed("revision", BigInteger),  # 0 until its first import is published
    UniqueConstraint("name", name="course_names"),
    sqlite_autoincrement=True,
)

settings = Table(
    "settings",
    metadata,
    _of("course", "courses", key=True),
    _needed("name", Text, key=True),
    _needed("value", Text),
)

imports = Table(
    "imports",
    metadata,
    _needed("key", Integer, key=True),
    _of("course", "courses"),
    _needed("number", Integer),
    _needed("kind", Text),
    _needed("name", Text),
    _needed("time", BigInteger),
    _needed("state", Text),
    _needed("counts", Text),
    Column("repeats", Text),  # by table, the keys of others' answers and readings that it also held
    Column("merges", Text),  # the students that it merged
    UniqueConstraint("course", "number", name="import_numbers"),
    sqlite_autoincrement=True,
)

# What teachers have answered when an import asked.
decisions = Table(
    "decisions",
    metadata,
    _needed("key", Integer, key=True),
    _of("course", "courses"),
    _of("batch", "imports", optional=True),
    _needed("subject", Text),
    _needed("option", Text),
    _needed("value", Text),
    Index("decisions_by_subject", "course", "subject"),
    sqlite_autoincrement=True,
)

# Every version of every book, section, bank, question and topic.
parts = Table(
    "parts",
    metadata,
    _of("course", "courses", key=True),
    _needed("key", Integer, key=True),
    _of("batch", "imports", key=True),
    _needed("kind", Text),
    _needed("owner", Integer),
    _needed("id", Text),
    _needed("position", Integer),
    _needed("aliases", Text),
    _needed("payload", Text),
    _needed("removed", Boolean),
)

files = Table(
    "files",
    metadata,
    _of("course", "courses", key=True),
    _needed("name", Text, key=True),
    _needed("owner", Integer, key=True),
    _of("batch", "imports", key=True),
    _needed("digest", Text),
    _needed("data", LargeBinary),
)

computed = Table(
    "computed",
    metadata,
    _of("course", "courses", key=True),
    _needed("name", Text, key=True),
    _needed("subject", Integer, key=True),  # a part's key, or 0 for the whole course
    _needed("method", Text),
    _needed("payload", Text),
)

corrections = Table(
    "corrections",
    metadata,
    _of("course", "courses", key=True),
    _needed("kind", Text, key=True),
    _needed("subject", Integer, key=True),
    _needed("part", Integer, key=True),  # the target where it is a part, else 0
    _needed("target", Text, key=True),  # a concept's name or a reading's address
    _needed("action", Text),
    _needed("detail", Text),
    _needed("time", BigInteger),
)

releases = Table(
    "releases", metadata, _of("course", "courses", key=True), _needed("exercise", Integer, key=True)
)

students = Table(
    "students",
    metadata,
    _needed("key", Integer, key=True),
    _of("course", "courses"),
    _needed("id", Text),
    _of("merged_into", "students", optional=True),
    UniqueConstraint("course", "id", name="student_ids"),
    Index("merged_students", "merged_into"),
    sqlite_autoincrement=True,
)

# What each import says of a student: their id, name, e-mail, class or another alias.
student_facts = Table(
    "student_facts",
    metadata,
    _needed("key", _ROW_KEY, key=True),
    _of("student", "students"),
    _of("batch", "imports", optional=True),
    _needed("kind", Text),
    _needed("value", Text),
    _needed("folded", Text),
    Index("facts_by_student", "student"),
    Index("facts_by_value", "folded"),
)

answers = Table(
    "answers",
    metadata,
    _needed("key", _ROW_KEY, key=True),
    _of("student", "students"),
    _of("batch", "imports", optional=True),
    _needed("exercise", Integer),
    _needed("source_id", Text),
    Column("time", BigInteger),
    _needed("quiz", Text),
    _needed("occurrence", Integer),
    _needed("moment", BigInteger),  # what orders it: its time, else the nearest that is known
    _needed("score", Double),
    _needed("response", Text),
    Column("points", Double),
    Column("most_points", Double),
    _needed("concepts", Text),
    _needed("kind", Text),
    Column("by_key", Boolean),  # whether the question's key gave the score, where that is known
    Index("answers_by_student", "student"),
    Index("answers_by_import", "batch"),
    Index(
        "recorded_answers",
        "student",
        "source_id",
        unique=True,
        sqlite_where=text("batch IS NULL"),  # postgresql.py gives its own dialect the same
    ),
    sqlite_autoincrement=True,
)

# Where each answer was filed before a repair moved it, so that the repair can be undone.
refilings = Table(
    "refilings",
    metadata,
    _of("batch", "imports", key=True),
    Column("answer", _ROW_KEY, ForeignKey("answers.key", ondelete="CASCADE"), primary_key=True),
    _needed("exercise", Integer),
    _needed("source_id", Text),
    Column("time", BigInteger),
    _needed("quiz", Text),
    _needed("occurrence", Integer),
    _needed("moment", BigInteger),
    Index("refilings_by_answer", "answer"),
)

readings = Table(
    "readings",
    metadata,
    _needed("key", _ROW_KEY, key=True),
    _of("student", "students"),
    _of("batch", "imports", optional=True),
    _needed("source_id", Text),
    _needed("section", Integer),
    _needed("passage", Text),
    _needed("seconds", Double),
    _needed("time", BigInteger),
    Index("readings_by_student", "student"),
    Index(
        "recorded_readings",
        "student",
        "source_id",
        unique=True,
        sqlite_where=text("batch IS NULL"),  # postgresql.py gives its own dialect the same
    ),
    sqlite_autoincrement=True,
)

# The source ids of answers and readings that an xAPI statement has taken back.
voided = Table(
    "voided",
    metadata,
    _needed("key", _ROW_KEY, key=True),
    _of("course", "courses"),
    _of("batch", "imports", optional=True),
    _needed("source_id", Text),
    Index("voided_ids", "course", "source_id"),
)

# The ids of a student's xAPI statements that have been exported, joined by spaces.
exported_statements = Table(
    "exported_statements",
    metadata,
    _of("student", "students", key=True),
    _needed("standing", Text),
    _needed("voided", Text),
)

advice = Table(
    "advice",
    metadata,
    _needed("key", _ROW_KEY, key=True),
    _of("course", "courses"),
    _of("student", "students", optional=True),
    _needed("time", BigInteger),
    _needed("occasion", Text),
    _needed("subject", Text),
    _needed("items", Text),
    Column("helpful", Boolean),
    Index("advice_by_student", "student"),
    sqlite_autoincrement=True,
)

teachers = Table(
    "teachers",
    metadata,
    _needed("key", Integer, key=True),
    _needed("name", Text),
    UniqueConstraint("name", name="teacher_names"),
    sqlite_autoincrement=True,
)

teaching = Table(
    "teaching", metadata, _of("teacher", "teachers", key=True), _of("course", "courses", key=True)
)

# Sign-in links, students' codes, sessions and API tokens. Only their hashes are stored.
secrets = Table(
    "secrets",
    metadata,
    _needed("key", Integer, key=True),
    _needed("digest", Text),
    _needed("kind", Text),
    _of("teacher", "teachers", optional=True),
    _of("student", "students", optional=True),
    _of("course", "courses", optional=True),  # the only one that it opens
    _needed("label", Text),
    _needed("made", BigInteger),
    Column("expires", BigInteger),
    UniqueConstraint("digest", name="secret_digests"),
    Index("secrets_by_student", "student"),
    sqlite_autoincrement=True,
)

# The site and the course there that a course fetches its results from. It is never copied.
connections = Table(
    "connections",
    metadata,
    _of("course", "courses", key=True),
    _needed("kind", Text),
    _needed("site", Text),
    _needed("public_only", Boolean),
    _needed("remote_id", Text),  # empty until the teacher has chosen the course
    _needed("remote_name", Text),
    _needed("sealed_token", LargeBinary),  # encrypted with a key that the database doesn't have
    Column("fetched", BigInteger),
    _needed("seen", Text),  # hashes of what the last fetch found
)

# The forms that teachers have just sent, so that a second click does nothing more.
submissions = Table(
    "submissions",
    metadata,
    _needed("digest", Text, key=True),
    _of("secret", "secrets"),
    _needed("expires", BigInteger),
    _needed("is_page", Boolean),
    Column("reply", LargeBinary),  # encrypted, and missing while the form is worked on
    Index("submissions_by_secret", "secret"),
)

# Recent wrong sign-in codes, by hashes of where they came from and of what they aimed at.
guesses = Table(
    "guesses",
    metadata,
    _needed("bucket", Text),
    _needed("time", BigInteger),
    Index("guesses_by_bucket", "bucket"),
    Index("guesses_by_time", "time"),
)

trials = Table(
    "trials",
    metadata,
    _needed("key", Integer, key=True),
    _of("course", "courses"),
    _needed("name", Text),
    _needed("design", Text),
    _needed("started", BigInteger),
    Column("ended", BigInteger),
    UniqueConstraint("course", "name", name="trial_names"),
    sqlite_autoincrement=True,
)

# The arm, the earlier result, the level and the time are written once.
trial_members = Table(
    "trial_members",
    metadata,
    _of("trial", "trials", key=True),
    _of("student", "students", key=True),
    _needed("arm", Text),
    Column("earlier", Double),
    _needed("level", Text),
    _needed("time", BigInteger),
    _needed("left_out", Boolean),
    Column("score", Double),
    Column("survey", Text),
    Index("trials_by_student", "student"),
)

# What each student was sent before each test.
trial_rounds = Table(
    "trial_rounds",
    metadata,
    _of("trial", "trials", key=True),
    _needed("test", Text, key=True),
    _of("student", "students", key=True),
    _needed("time", BigInteger),
    _needed("items", Text),
    Index("rounds_by_student", "student"),
)

# When a connected course fetches by itself, and why its last fetch stored nothing.
fetch_status = Table(
    "fetch_status",
    metadata,
    Column(
        "course", Integer, ForeignKey("connections.course", ondelete="CASCADE"), primary_key=True
    ),
    _of("teacher", "teachers", optional=True),  # who turned the schedule on
    _needed("hours", Integer),
    Column("due", BigInteger),
    Column("failed", BigInteger),
    _needed("problem", Text),
)

# Work that a teacher has started in the background. Each row is deleted soon after it ends.
jobs = Table(
    "jobs",
    metadata,
    _needed("key", Integer, key=True),
    _of("teacher", "teachers"),
    _of("course", "courses", optional=True),
    _needed("kind", Text),
    _needed("state", Text),
    _needed("task", Text),
    _needed("share", Double),
    _needed("problem", Text),
    _needed("result", Text),
    _needed("heard", BigInteger),  # when it last gave a sign of life
    sqlite_autoincrement=True,
)

# A job's uploads or its download, in pieces.
job_files = Table(
    "job_files",
    metadata,
    _of("job", "jobs", key=True),
    _needed("number", Integer, key=True),
    _needed("piece", Integer, key=True),
    _needed("name", Text),
    _needed("data", LargeBinary),
)
