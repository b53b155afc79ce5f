"""The tables for LTI. None of them is copied with a course."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    Table,
    Text,
    UniqueConstraint,
)

from reread.store.schema import _needed, _of, metadata

# The one private key with which Reread signs what it sends to an LMS.
keys = Table("lms_keys", metadata, _needed("name", Text, key=True), _needed("pem", Text))

platforms = Table(
    "lms_platforms",
    metadata,
    _needed("key", Integer, key=True),
    _needed("teacher", Integer),  # who added it. Other teachers' courses may rely on it
    _needed("issuer", Text),
    _needed("client_id", Text),
    _needed("login_url", Text),
    _needed("token_url", Text),
    _needed("keys_url", Text),
    _needed("audience", Text),
    _needed("deployments", Text),
    _needed("sites", Text),
    UniqueConstraint("issuer", "client_id", name="lms_clients"),
    sqlite_autoincrement=True,
)

# Whatever works once: a login's state, a registration's address, a course's code.
tickets = Table(
    "lms_tickets",
    metadata,
    _needed("digest", Text, key=True),
    _needed("kind", Text),
    _needed("payload", Text),
    _needed("expires", BigInteger),
    Index("lms_tickets_by_expiry", "expires"),
)

# A course in an LMS, and the course here that it opens.
contexts = Table(
    "lms_contexts",
    metadata,
    _needed("key", Integer, key=True),
    _of("platform", "lms_platforms"),
    _of("course", "courses"),
    _needed("deployment", Text),
    _needed("id", Text),
    _needed("title", Text),
    _needed("roster_url", Text),
    UniqueConstraint("platform", "deployment", "id", name="lms_context_ids"),
    sqlite_autoincrement=True,
)

users = Table(
    "lms_users",
    metadata,
    _of("course", "courses", key=True),
    _of("platform", "lms_platforms", key=True),
    _needed("id", Text, key=True),
    _of("student", "students"),
    Index("lms_users_by_student", "student"),
)

links = Table(
    "lms_links",
    metadata,
    _needed("key", Integer, key=True),
    _of("context", "lms_contexts"),
    _needed("id", Text),
    _needed("title", Text),
    _needed("asked", Text),  # the section's id in the LMS's link, which a new edition may change
    _needed("section", Integer),
    _needed("graded", Boolean),
    _needed("column_url", Text),
    UniqueConstraint("context", "id", name="lms_link_ids"),
    sqlite_autoincrement=True,
)

# The queue: a row for each student who has opened a graded link.
scores = Table(
    "lms_scores",
    metadata,
    _needed("key", Integer, key=True),
    _of("link", "lms_links"),
    _of("student", "students"),
    _needed("user_id", Text),
    Column("score", Double),
    Column("sent", Double),  # the score that the LMS is known to have
    _needed("active", BigInteger),  # the last launch, or change of score
    _needed("due", BigInteger),
    _needed("lease", BigInteger),  # until when one process has it
    _needed("failures", Integer),
    _needed("problem", Text),
    UniqueConstraint("link", "user_id", name="lms_scored_users"),
    Index("lms_scores_by_student", "student"),
    Index("lms_scores_by_due", "due"),
    sqlite_autoincrement=True,
)
