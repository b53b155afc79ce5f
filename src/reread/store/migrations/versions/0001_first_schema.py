"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "about",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "courses",
        sa.Column("key", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("key"),
        sa.UniqueConstraint("name", name="course_names"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "computed",
        sa.Column("course", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("subject", sa.Integer(), nullable=False),
        sa.Column("method", sa.Text(), nullable=False),
        sa.Column("payload", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["course"], ["courses.key"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("course", "name", "subject"),
    )
    op.create_table(
        "corrections",
        sa.Column("course", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("subject", sa.Integer(), nullable=False),
        sa.Column("part", sa.Integer(), nullable=False),
        sa.Column("target", sa.Text(), nullable=False),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("detail", sa.Text(), nullable=False),
        sa.Column("time", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["course"], ["courses.key"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("course", "kind", "subject", "part", "target"),
    )
    op.create_table(
        "imports",
        sa.Column("key", sa.Integer(), nullable=False),
        sa.Column("course", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("time", sa.BigInteger(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("counts", sa.Text(), nullable=False),
        sa.Column("repeats", sa.Text(), nullable=True),
        sa.Column("merges", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(["course"], ["courses.key"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("key"),
        sa.UniqueConstraint("course", "number", name="import_numbers"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "releases",
        sa.Column("course", sa.Integer(), nullable=False),
        sa.Column("exercise", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["course"], ["courses.key"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("course", "exercise"),
    )
    op.create_table(
        "settings",
        sa.Column("course", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["course"], ["courses.key"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("course", "name"),
    )
    op.create_table(
        "students",
        sa.Column("key", sa.Integer(), nullable=False),
        sa.Column("course", sa.Integer(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("merged_into", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(["course"], ["courses.key"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["merged_into"], ["students.key"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("key"),
        sa.UniqueConstraint("course", "id", name="student_ids"),
        sqlite_autoincrement=True,
    )
    op.create_index("merged_students", "students", ["merged_into"], unique=False)
    op.create_table(
        "advice",
        sa.Column("key", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("course", sa.Integer(), nullable=False),
        sa.Column("student", sa.Integer(), nullable=True),
        sa.Column("time", sa.BigInteger(), nullable=False),
        sa.Column("occasion", sa.Text(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("items", sa.Text(), nullable=False),
        sa.Column("helpful", sa.Boolean(), nullable=True),
        sa.ForeignKeyConstraint(["course"], ["courses.key"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["student"], ["students.key"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("key"),
        sqlite_autoincrement=True,
    )
    op.create_index("advice_by_student", "advice", ["student"], unique=False)
    op.create_table(
        "answers",
        sa.Column("key", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("student", sa.Integer(), nullable=False),
        sa.Column("batch", sa.Integer(), nullable=True),
        sa.Column("exercise", sa.Integer(), nullable=False),
        sa.Column("source_id", sa.Text(), nullable=False),
        sa.Column("time", sa.BigInteger(), nullable=True),
        sa.Column("quiz", sa.Text(), nullable=False),
        sa.Column("occurrence", sa.Integer(), nullable=False),
        sa.Column("moment", sa.BigInteger(), nullable=False),
        sa.Column("score", sa.Double(), nullable=False),
        sa.Column("response", sa.Text(), nullable=False),
        sa.Column("points", sa.Double(), nullable=True),
        sa.Column("most_points", sa.Double(), nullable=True),
        sa.Column("concepts", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["batch"], ["imports.key"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["student"], ["students.key"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("key"),
        sqlite_autoincrement=True,
    )
    op.create_index("answers_by_import", "answers", ["batch"], unique=False)
    op.create_index("answers_by_student", "answers", ["student"], unique=False)
    op.create_index(
        "recorded_answers",
        "answers",
        ["student", "source_id"],
        unique=True,
        sqlite_where=sa.text("batch IS NULL"),
        postgresql_where=sa.text("batch IS NULL"),
    )
    op.create_table(
        "files",
        sa.Column("course", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("owner", sa.Integer(), nullable=False),
        sa.Column("batch", sa.Integer(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["batch"], ["imports.key"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["course"], ["courses.key"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("course", "name", "owner", "batch"),
    )
    op.create_table(
        "parts",
        sa.Column("course", sa.Integer(), nullable=False),
        sa.Column("key", sa.Integer(), nullable=False),
        sa.Column("batch", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("owner", sa.Integer(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("aliases", sa.Text(), nullable=False),
        sa.Column("payload", sa.Text(), nullable=False),
        sa.Column("removed", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["batch"], ["imports.key"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["course"], ["courses.key"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("course", "key", "batch"),
    )
    op.create_table(
        "readings",
        sa.Column("key", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("student", sa.Integer(), nullable=False),
        sa.Column("batch", sa.Integer(), nullable=True),
        sa.Column("source_id", sa.Text(), nullable=False),
        sa.Column("section", sa.Integer(), nullable=False),
        sa.Column("passage", sa.Text(), nullable=False),
        sa.Column("seconds", sa.Double(), nullable=False),
        sa.Column("time", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["student"], ["students.key"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["batch"], ["imports.key"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("key"),
        sqlite_autoincrement=True,
    )
    op.create_index("readings_by_student", "readings", ["student"], unique=False)
    op.create_index(
        "recorded_readings",
        "readings",
        ["student", "source_id"],
        unique=True,
        sqlite_where=sa.text("batch IS NULL"),
        postgresql_where=sa.text("batch IS NULL"),
    )
    op.create_table(
        "student_facts",
        sa.Column("key", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("student", sa.Integer(), nullable=False),
        sa.Column("batch", sa.Integer(), nullable=True),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.Column("folded", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["batch"], ["imports.key"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["student"], ["students.key"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("key"),
    )
    op.create_index("facts_by_student", "student_facts", ["student"], unique=False)
    op.create_index("facts_by_value", "student_facts", ["folded"], unique=False)
    op.create_table(
        "teachers",
        sa.Column("key", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("key"),
        sa.UniqueConstraint("name", name="teacher_names"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "teaching",
        sa.Column("teacher", sa.Integer(), nullable=False),
        sa.Column("course", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["teacher"], ["teachers.key"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["course"], ["courses.key"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("teacher", "course"),
    )
    op.create_table(
        "secrets",
        sa.Column("key", sa.Integer(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("teacher", sa.Integer(), nullable=True),
        sa.Column("student", sa.Integer(), nullable=True),
        sa.Column("course", sa.Integer(), nullable=True),
        sa.Column("label", sa.Text(), nullable=False),
        sa.Column("made", sa.BigInteger(), nullable=False),
        sa.Column("expires", sa.BigInteger(), nullable=True),
        sa.ForeignKeyConstraint(["teacher"], ["teachers.key"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["student"], ["students.key"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["course"], ["courses.key"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("key"),
        sa.UniqueConstraint("digest", name="secret_digests"),
        sqlite_autoincrement=True,
    )
    op.create_index("secrets_by_student", "secrets", ["student"], unique=False)
    op.create_table(
        "guesses",
        sa.Column("bucket", sa.Text(), nullable=False),
        sa.Column("time", sa.BigInteger(), nullable=False),
    )
    op.create_index("guesses_by_bucket", "guesses", ["bucket"], unique=False)
    op.create_index("guesses_by_time", "guesses", ["time"], unique=False)
    op.create_table(
        "trials",
        sa.Column("key", sa.Integer(), nullable=False),
        sa.Column("course", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("design", sa.Text(), nullable=False),
        sa.Column("started", sa.BigInteger(), nullable=False),
        sa.Column("ended", sa.BigInteger(), nullable=True),
        sa.ForeignKeyConstraint(["course"], ["courses.key"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("key"),
        sa.UniqueConstraint("course", "name", name="trial_names"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "trial_members",
        sa.Column("trial", sa.Integer(), nullable=False),
        sa.Column("student", sa.Integer(), nullable=False),
        sa.Column("arm", sa.Text(), nullable=False),
        sa.Column("earlier", sa.Double(), nullable=True),
        sa.Column("level", sa.Text(), nullable=False),
        sa.Column("time", sa.BigInteger(), nullable=False),
        sa.Column("left_out", sa.Boolean(), nullable=False),
        sa.Column("score", sa.Double(), nullable=True),
        sa.Column("survey", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(["student"], ["students.key"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["trial"], ["trials.key"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("trial", "student"),
    )
    op.create_index("trials_by_student", "trial_members", ["student"], unique=False)
    op.create_table(
        "trial_rounds",
        sa.Column("trial", sa.Integer(), nullable=False),
        sa.Column("test", sa.Text(), nullable=False),
        sa.Column("student", sa.Integer(), nullable=False),
        sa.Column("time", sa.BigInteger(), nullable=False),
        sa.Column("items", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["student"], ["students.key"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["trial"], ["trials.key"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("trial", "test", "student"),
    )
    op.create_index("rounds_by_student", "trial_rounds", ["student"], unique=False)
    op.create_table(
        "jobs",
        sa.Column("key", sa.Integer(), nullable=False),
        sa.Column("teacher", sa.Integer(), nullable=False),
        sa.Column("course", sa.Integer(), nullable=True),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("folder", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("task", sa.Text(), nullable=False),
        sa.Column("share", sa.Double(), nullable=False),
        sa.Column("problem", sa.Text(), nullable=False),
        sa.Column("result", sa.Text(), nullable=False),
        sa.Column("heard", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["teacher"], ["teachers.key"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["course"], ["courses.key"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("key"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "voided",
        sa.Column("key", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("course", sa.Integer(), nullable=False),
        sa.Column("batch", sa.Integer(), nullable=True),
        sa.Column("source_id", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["batch"], ["imports.key"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["course"], ["courses.key"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("key"),
    )
    op.create_index("voided_ids", "voided", ["course", "source_id"], unique=False)
    op.create_table(
        "lms_keys",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("pem", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "lms_platforms",
        sa.Column("key", sa.Integer(), nullable=False),
        sa.Column("teacher", sa.Integer(), nullable=False),
        sa.Column("issuer", sa.Text(), nullable=False),
        sa.Column("client_id", sa.Text(), nullable=False),
        sa.Column("login_url", sa.Text(), nullable=False),
        sa.Column("token_url", sa.Text(), nullable=False),
        sa.Column("keys_url", sa.Text(), nullable=False),
        sa.Column("audience", sa.Text(), nullable=False),
        sa.Column("deployments", sa.Text(), nullable=False),
        sa.Column("sites", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("key"),
        sa.UniqueConstraint("issuer", "client_id", name="lms_clients"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "lms_tickets",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("payload", sa.Text(), nullable=False),
        sa.Column("expires", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("digest"),
    )
    op.create_index("lms_tickets_by_expiry", "lms_tickets", ["expires"], unique=False)
    op.create_table(
        "lms_contexts",
        sa.Column("key", sa.Integer(), nullable=False),
        sa.Column("platform", sa.Integer(), nullable=False),
        sa.Column("course", sa.Integer(), nullable=False),
        sa.Column("deployment", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("roster_url", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["course"], ["courses.key"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["platform"], ["lms_platforms.key"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("key"),
        sa.UniqueConstraint("platform", "deployment", "id", name="lms_context_ids"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "lms_users",
        sa.Column("course", sa.Integer(), nullable=False),
        sa.Column("platform", sa.Integer(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("student", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["course"], ["courses.key"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["platform"], ["lms_platforms.key"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["student"], ["students.key"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("course", "platform", "id"),
    )
    op.create_index("lms_users_by_student", "lms_users", ["student"], unique=False)
    op.create_table(
        "lms_links",
        sa.Column("key", sa.Integer(), nullable=False),
        sa.Column("context", sa.Integer(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("asked", sa.Text(), nullable=False),
        sa.Column("section", sa.Integer(), nullable=False),
        sa.Column("graded", sa.Boolean(), nullable=False),
        sa.Column("column_url", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["context"], ["lms_contexts.key"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("key"),
        sa.UniqueConstraint("context", "id", name="lms_link_ids"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "lms_scores",
        sa.Column("key", sa.Integer(), nullable=False),
        sa.Column("link", sa.Integer(), nullable=False),
        sa.Column("student", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.Text(), nullable=False),
        sa.Column("score", sa.Double(), nullable=True),
        sa.Column("sent", sa.Double(), nullable=True),
        sa.Column("active", sa.BigInteger(), nullable=False),
        sa.Column("due", sa.BigInteger(), nullable=False),
        sa.Column("lease", sa.BigInteger(), nullable=False),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("problem", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["link"], ["lms_links.key"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["student"], ["students.key"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("key"),
        sa.UniqueConstraint("link", "user_id", name="lms_scored_users"),
        sqlite_autoincrement=True,
    )
    op.create_index("lms_scores_by_due", "lms_scores", ["due"], unique=False)
    op.create_index("lms_scores_by_student", "lms_scores", ["student"], unique=False)
