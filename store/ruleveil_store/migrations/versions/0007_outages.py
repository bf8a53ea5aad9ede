"""A job can wait out an outage, or prove too long for the short lane. A webhook can be disabled."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("jobs", sa.Column("outages", sa.Integer, nullable=False, server_default="0"))
    op.add_column("jobs", sa.Column("waits_until", sa.Double, nullable=False, server_default="0"))
    op.add_column("jobs", sa.Column("is_long", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("webhooks", sa.Column("disabled_at", sa.Double))
