"""A file has a draft, a reading can replace another, and signing out revokes a sign-in link's key."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "drafts",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("owner_id", sa.Text, sa.ForeignKey("owners.id"), nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("content", sa.JSON, nullable=False),
    )
    op.add_column("datasets", sa.Column("first_reading_id", sa.Text))
    op.create_index("ix_datasets_first_reading_id", "datasets", ["first_reading_id"])
    op.add_column(
        "api_keys", sa.Column("from_sign_in", sa.Boolean, nullable=False, server_default=sa.false())
    )
    op.execute(
        "UPDATE api_keys SET from_sign_in = TRUE WHERE id IN "
        "(SELECT target FROM events WHERE action = 'key.created' AND substr(actor, 1, 7) = 'signin_')"
    )
