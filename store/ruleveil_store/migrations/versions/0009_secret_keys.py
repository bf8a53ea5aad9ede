"""Each owner has a secret key, and a job remembers a policy that it fell short of."""

import secrets

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

_owners = sa.table("owners", sa.column("id", sa.Text), sa.column("secret_key", sa.LargeBinary))


def upgrade() -> None:
    _give_owners_keys()
    _hold_jobs_whose_policy_is_gone()


def _give_owners_keys() -> None:
    op.add_column("owners", sa.Column("secret_key", sa.LargeBinary, nullable=False, server_default=""))
    connection = op.get_bind()
    for owner_id in connection.scalars(sa.select(_owners.c.id)).all():
        key = secrets.token_bytes(32)
        connection.execute(_owners.update().where(_owners.c.id == owner_id).values(secret_key=key))


def _hold_jobs_whose_policy_is_gone() -> None:
    """Nothing says any more what that policy came to ask."""
    op.add_column("jobs", sa.Column("unmet_policy_id", sa.Text))
    binding = "coalesce((SELECT policy_id FROM recipients WHERE id = jobs.recipient_id), jobs.policy_id)"
    op.execute(
        f"UPDATE jobs SET unmet_policy_id = {binding} "
        f"WHERE kind = 'sanitize' AND {binding} NOT IN (SELECT id FROM policies)"
    )
