"""Locations, deliveries and feeds. A release keeps its upload's name, and how far it was downloaded."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    _rename_webhook_messages()
    op.add_column("recipients", sa.Column("destination", sa.Text))
    op.add_column("releases", sa.Column("dataset_name", sa.Text))
    op.add_column("releases", sa.Column("download", sa.Text))
    op.add_column(
        "releases", sa.Column("downloaded_bytes", sa.BigInteger, nullable=False, server_default="0")
    )
    op.execute(
        "UPDATE releases SET dataset_name = (SELECT name FROM datasets WHERE id = releases.dataset_id)"
    )
    op.create_table(
        "locations",
        *_owned(),
        _required("name", sa.Text),
        _required("kind", sa.Text),
        _required("url", sa.Text),
        sa.Column("profile", sa.Text),
        sa.Column("delivered_to", sa.Text),
    )
    _index("locations", "owner_id", "name", unique=True)
    op.create_table(
        "deliveries",
        *_leased(),
        _part_of("recipient_id", "recipients"),
        _required("asked_by", sa.Text),
        _required("status", sa.Text),
        sa.Column("waits_for", sa.Text),
        _required("outages", sa.Integer),
        sa.Column("error", sa.JSON),
        sa.Column("destination", sa.Text),
        sa.Column("sequence", sa.Integer),
        sa.Column("dataset_sha256", sa.Text),
        sa.Column("delivered_at", sa.Double),
    )
    _index("deliveries", "status", "due_at")
    _index("deliveries", "recipient_id", "sequence", unique=True)
    _add_feeds()


def _rename_webhook_messages() -> None:
    """By a copy, since a renamed table would keep the old names of its constraints."""
    op.create_table(
        "webhook_messages",
        sa.Column("id", sa.Text, primary_key=True),
        _part_of("webhook_id", "webhooks"),
        _required("body", sa.JSON),
        _required("attempts", sa.Integer),
        _required("due_at", sa.Double),
    )
    _index("webhook_messages", "webhook_id")
    _index("webhook_messages", "due_at")
    op.execute(
        "INSERT INTO webhook_messages SELECT id, webhook_id, message, attempts, due_at FROM deliveries"
    )
    op.drop_table("deliveries")


def _add_feeds() -> None:
    op.create_table(
        "feeds",
        *_leased(),
        _required("source", sa.Text),
        _required("reading", sa.JSON),
        sa.Column("catalogue", sa.Text),
        _required("catalogue_reading", sa.JSON),
        _required("set_up_by", sa.Text),
        sa.Column("looked_at", sa.Double),
        sa.Column("problem", sa.Text),
        _required("not_taken", sa.JSON),
    )
    _index("feeds", "owner_id", "source", unique=True)
    op.create_table(
        "feed_recipients",
        _part_of("recipient_id", "recipients", primary_key=True),
        _part_of("feed_id", "feeds"),
    )
    _index("feed_recipients", "feed_id")
    op.create_table(
        "arrivals",
        *_owned(),
        _part_of("feed_id", "feeds"),
        _required("number", sa.Integer),
        _required("name", sa.Text),
        _required("version", sa.Text),
        _required("is_due", sa.Boolean),
        sa.Column("upload_id", sa.Text),
        sa.Column("error", sa.JSON),
    )
    _index("arrivals", "feed_id", "number", unique=True)
    op.create_table(
        "feed_steps",
        _part_of("arrival_id", "arrivals", primary_key=True),
        _part_of("recipient_id", "recipients", primary_key=True),
        _required("status", sa.Text),
        sa.Column("job_id", sa.Text),
        _required("runs", sa.Integer),
        sa.Column("error", sa.JSON),
    )
    _index("feed_steps", "status")


def _required(name: str, kind: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False)


def _part_of(name: str, table: str, *, primary_key: bool = False) -> sa.Column[Any]:
    reference = sa.ForeignKey(f"{table}.id", ondelete="CASCADE")
    return sa.Column(name, sa.Text, reference, nullable=False, primary_key=primary_key)


def _owned() -> list[sa.Column[Any]]:
    return [
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("owner_id", sa.Text, sa.ForeignKey("owners.id"), nullable=False),
        _required("created_at", sa.Double),
    ]


def _leased() -> list[sa.Column[Any]]:
    return [*_owned(), sa.Column("holder", sa.BigInteger), _required("due_at", sa.Double)]


def _index(table: str, *columns: str, unique: bool = False) -> None:
    op.create_index(f"ix_{table}_{'_'.join(columns)}", table, list(columns), unique=unique)
