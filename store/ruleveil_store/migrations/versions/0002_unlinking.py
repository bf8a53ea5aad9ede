"""Edits can be moves, and the specs stored before `unlinked` became the default keep their meaning."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_policies = sa.table("policies", sa.column("id", sa.Text), sa.column("spec", sa.JSON))
_jobs = sa.table("jobs", sa.column("id", sa.Text), sa.column("kind", sa.Text), sa.column("spec", sa.JSON))


def upgrade() -> None:
    op.add_column("edits", sa.Column("to_transaction", sa.Integer(), nullable=True))
    op.add_column("edits", sa.Column("to_key", sa.Text(), nullable=True))
    _keep_to_thresholds(_policies)
    # Ended jobs too, since a rerun is recognised by its spec.
    _keep_to_thresholds(_jobs, _jobs.c.kind.in_(["sanitize", "preview", "audit", "compare"]))


def _keep_to_thresholds(table: sa.TableClause, *which: sa.ColumnElement[bool]) -> None:
    """A row at a time, as one spec can take megabytes."""
    connection = op.get_bind()
    for row_id in connection.scalars(sa.select(table.c.id).where(*which)).all():
        spec = connection.scalar(sa.select(table.c.spec).where(table.c.id == row_id))
        if spec is not None and "secrecy" not in spec:
            kept = spec | {"secrecy": "thresholds"}
            connection.execute(table.update().where(table.c.id == row_id).values(spec=kept))
