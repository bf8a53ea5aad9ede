"""A job can be in parts, and share its tasks with other workers."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("jobs", sa.Column("parts", sa.Integer, nullable=False, server_default="1"))
    # In SQL, as Alembic would copy the whole table to add a foreign key in SQLite.
    op.execute("ALTER TABLE jobs ADD COLUMN parts_bundle BIGINT REFERENCES bundles (id)")
    op.create_index("ix_jobs_parts_bundle", "jobs", ["parts_bundle"])
    op.create_table(
        "tasks",
        sa.Column("batch", sa.BigInteger, primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("bundle", sa.BigInteger, sa.ForeignKey("bundles.id", ondelete="CASCADE"), nullable=False),
        sa.Column("attempt", sa.BigInteger, nullable=False),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("step", "task", "manifest", "status")),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("holder", sa.BigInteger),
        sa.Column("due_at", sa.Double),
        sa.Column("outcome", sa.JSON(none_as_null=True)),
    )
    op.create_index("ix_tasks_status_attempt", "tasks", ["status", "attempt"])
    op.create_index("ix_tasks_bundle_step", "tasks", ["bundle", "step"])
