"""A task reads one part of a job's input, and leaves only an answer."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.execute("DELETE FROM tasks")  # A job that was running starts again, and could use none of them.
    op.drop_column("tasks", "manifest")
    op.drop_column("tasks", "outcome")
    op.add_column("tasks", sa.Column("answer", sa.Text))
