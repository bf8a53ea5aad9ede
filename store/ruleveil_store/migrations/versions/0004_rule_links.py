"""A mined rule has a link. Those mined before have none."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("rules", sa.Column("link", sa.Double))
