"""Keep the files of jobs, the ids of exported statements and the schedules of fetches."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    _alias_lms_users()
    op.execute("DELETE FROM jobs")  # their files went when their server stopped
    op.drop_column("jobs", "folder")
    op.create_table(
        "job_files",
        sa.Column("job", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("piece", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["job"], ["jobs.key"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("job", "number", "piece"),
    )
    op.create_table(
        "exported_statements",
        sa.Column("student", sa.Integer(), nullable=False),
        sa.Column("standing", sa.Text(), nullable=False),
        sa.Column("voided", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["student"], ["students.key"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("student"),
    )
    op.create_table(
        "fetch_status",
        sa.Column("course", sa.Integer(), nullable=False),
        sa.Column("teacher", sa.Integer(), nullable=True),
        sa.Column("hours", sa.Integer(), nullable=False),
        sa.Column("due", sa.BigInteger(), nullable=True),
        sa.Column("failed", sa.BigInteger(), nullable=True),
        sa.Column("problem", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["course"], ["connections.course"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["teacher"], ["teachers.key"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("course"),
    )


def _alias_lms_users() -> None:
    """Give Moodle's users who came by a launch the alias by which a fetch knows them."""
    connection = op.get_bind()
    users = sa.text(
        "SELECT u.student, p.issuer, u.id FROM lms_users u "
        "JOIN lms_platforms p ON p.key = u.platform"
    )
    fact = sa.text(
        "INSERT INTO student_facts (student, kind, value, folded) "
        "VALUES (:student, 'alias', :alias, :folded)"
    )
    for student, issuer, user in connection.execute(users).all():
        if user.isdecimal():
            alias = f"{issuer.partition('://')[2].rstrip('/')}/user/{user}"
            connection.execute(
                fact, {"student": student, "alias": alias, "folded": alias.casefold()}
            )
