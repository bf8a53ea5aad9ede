"""Each owner has a secret key, and the gate learns which stored copies fall short of their policy."""

import secrets

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

_owners = sa.table("owners", sa.column("id", sa.Text), sa.column("secret_key", sa.LargeBinary))
_jobs = sa.table(
    "jobs",
    *(sa.column(name, sa.Text) for name in ("id", "kind", "status")),
    *(sa.column(name, sa.JSON) for name in ("spec", "result")),
)


def upgrade() -> None:
    _give_owners_keys()
    _hold_jobs_whose_policy_is_gone()
    _record_kept_stand_ins()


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


def _record_kept_stand_ins() -> None:
    """A copy that unlinked a rule left its stand-ins, and a spec without the field now says it cut them."""
    connection = op.get_bind()
    copies = sa.select(_jobs.c.id).where(_jobs.c.kind == "sanitize", _jobs.c.status == "succeeded")
    for job_id in connection.scalars(copies).all():
        is_job = _jobs.c.id == job_id
        spec, result = connection.execute(sa.select(_jobs.c.spec, _jobs.c.result).where(is_job)).one()
        if result.get("secrecy") == "unlinked" and any("products" not in mark for mark in spec["sensitive"]):
            connection.execute(_jobs.update().where(is_job).values(spec=spec | {"stand_ins": "keep"}))
